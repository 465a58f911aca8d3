//! The running node's parameters. A change is checked by the code that checks a file.

use r2r::rcl_interfaces::msg::{Parameter, ParameterType, ParameterValue};

use super::Failure;
use super::messages::text;
use super::monitor_loop::MonitorHandle;
use crate::config::{self, Parameters, Value};

const USE_SIM_TIME: &str = "use_sim_time";
/// The node reads these once. The pipeline knows which of its own it cannot change.
pub const READ_ONLY: [&str; 2] = [USE_SIM_TIME, "regrasp_service"];

const NOT_SET: u8 = ParameterType::PARAMETER_NOT_SET as u8;
const BOOL: u8 = ParameterType::PARAMETER_BOOL as u8;
const INTEGER: u8 = ParameterType::PARAMETER_INTEGER as u8;
const DOUBLE: u8 = ParameterType::PARAMETER_DOUBLE as u8;
const STRING: u8 = ParameterType::PARAMETER_STRING as u8;
const INTEGERS: u8 = ParameterType::PARAMETER_INTEGER_ARRAY as u8;
const DOUBLES: u8 = ParameterType::PARAMETER_DOUBLE_ARRAY as u8;
const STRINGS: u8 = ParameterType::PARAMETER_STRING_ARRAY as u8;

pub fn use_sim_time(given: &Parameters) -> Result<bool, Failure> {
    match given.get(USE_SIM_TIME) {
        None => Ok(false),
        Some(Value::Bool(simulated)) => Ok(*simulated),
        Some(_) => Err(Failure::bad_input("use_sim_time: must be true or false")),
    }
}

pub struct ParameterStore {
    /// Kept apart from the defaults, some of which follow other parameters.
    given: Parameters,
    effective: Parameters,
    monitor: MonitorHandle,
}

impl ParameterStore {
    pub fn new(given: Parameters, mut effective: Parameters, monitor: MonitorHandle) -> Self {
        let simulated = given
            .get(USE_SIM_TIME)
            .cloned()
            .unwrap_or(Value::Bool(false));
        effective.insert(USE_SIM_TIME.into(), simulated);
        Self {
            given,
            effective,
            monitor,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.effective.keys().map(String::as_str)
    }

    pub fn get(&self, name: &str) -> ParameterValue {
        self.effective.get(name).map(to_message).unwrap_or_default()
    }

    /// Makes all of the changes or none. A parameter that is unset returns to its default.
    pub async fn set(&mut self, changes: &[Parameter]) -> Result<(), String> {
        let mut given = self.given.clone();
        for Parameter { name, value } in changes {
            if READ_ONLY.contains(&name.as_str()) && *value != self.get(name) {
                return Err(format!("{name}: can only be set when the node starts"));
            }
            match from_message(value).map_err(|cause| format!("{name}: {cause}"))? {
                Some(value) => given.insert(name.clone(), value),
                None => given.remove(name),
            };
        }
        let configuration = config::configure(&given).map_err(|error| error.to_string())?;
        let settings = configuration.settings;
        self.monitor
            .call(|pipeline, _| pipeline.reconfigure(settings))
            .await?;
        *self = Self::new(given, configuration.effective, self.monitor.clone());
        Ok(())
    }
}

fn from_message(message: &ParameterValue) -> Result<Option<Value>, &'static str> {
    Ok(Some(match message.type_ {
        NOT_SET => return Ok(None),
        BOOL => Value::Bool(message.bool_value),
        INTEGER => Value::Integer(message.integer_value),
        DOUBLE => Value::Double(message.double_value),
        STRING => Value::Text(message.string_value.clone()),
        INTEGERS => Value::Numbers(
            message
                .integer_array_value
                .iter()
                .map(|&item| item as f64)
                .collect(),
        ),
        DOUBLES => Value::Numbers(message.double_array_value.clone()),
        STRINGS => Value::Texts(message.string_array_value.clone()),
        _ => return Err("no parameter takes a list of bytes or booleans"),
    }))
}

fn to_message(value: &Value) -> ParameterValue {
    let of = |type_| ParameterValue {
        type_,
        ..ParameterValue::default()
    };
    match value {
        Value::Bool(flag) => ParameterValue {
            bool_value: *flag,
            ..of(BOOL)
        },
        Value::Integer(number) => ParameterValue {
            integer_value: *number,
            ..of(INTEGER)
        },
        Value::Double(number) => ParameterValue {
            double_value: *number,
            ..of(DOUBLE)
        },
        Value::Text(words) => ParameterValue {
            string_value: text(words),
            ..of(STRING)
        },
        Value::Numbers(items) => ParameterValue {
            double_array_value: items.clone(),
            ..of(DOUBLES)
        },
        Value::Texts(items) => ParameterValue {
            string_array_value: items.iter().map(|item| text(item)).collect(),
            ..of(STRINGS)
        },
    }
}
