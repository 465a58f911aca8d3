//! `~/check_grasp`: scores a planner's candidate, away from the monitoring thread.

use std::sync::Arc;

use nalgebra::{Point3, Unit, Vector3};
use r2r::grasp_monitor::msg;
use r2r::grasp_monitor::srv::CheckGrasp::{Request, Response, Service};
use r2r::{Node, geometry_msgs};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::{Services, respond};
use crate::mechanics::{Contact, Friction, LiveAnalysis};
use crate::pipeline::{CandidateRequest, MAX_CANDIDATE_CONTACTS};
use crate::ros::handle::MonitorHandle;
use crate::ros::messages::text;

/// The room for waiting requests, in contacts: 32 of the largest, or 1024 ordinary ones.
const ROOM: usize = 32 * MAX_CANDIDATE_CONTACTS;
const LEAST_ROOM_TAKEN: usize = 32;
const BUSY: &str = "busy: too many requests are already waiting; try again later";

pub fn serve(node: &mut Node, services: &mut Services, monitor: &MonitorHandle) -> r2r::Result<()> {
    let monitor = monitor.clone();
    let runtime = Handle::current();
    let room = Arc::new(Semaphore::new(ROOM));
    services.add::<Service>(node, "~/check_grasp", move |mut request| {
        let message = std::mem::take(&mut request.message);
        let size = message
            .contacts
            .len()
            .clamp(LEAST_ROOM_TAKEN, MAX_CANDIDATE_CONTACTS);
        let Ok(place) = room.clone().try_acquire_many_owned(size as u32) else {
            runtime.spawn(async { respond(request, response(Err(BUSY.into()))) });
            return;
        };
        let monitor = monitor.clone();
        runtime.spawn(async move {
            let scored = score(message, monitor).await;
            drop(place);
            respond(request, response(scored));
        });
    })
}

async fn score(request: Request, monitor: MonitorHandle) -> Result<LiveAnalysis, String> {
    let request = candidate(request)?;
    let candidate = monitor
        .call(|pipeline, now| pipeline.candidate(request, now))
        .await?;
    match tokio::task::spawn_blocking(move || candidate.score()).await {
        Ok(analysis) if !analysis.undecided => Ok(analysis),
        _ => Err("the analysis is undecided".into()),
    }
}

fn candidate(request: Request) -> Result<CandidateRequest, String> {
    let count = request.contacts.len();
    if count > MAX_CANDIDATE_CONTACTS {
        return Err(format!(
            "{count} contacts are more than the limit of {MAX_CANDIDATE_CONTACTS}"
        ));
    }
    // NaN is kept, to be refused with the other bad numbers.
    let given = |value: f64| (value >= 0.0 || value.is_nan()).then_some(value);
    let contacts = request
        .contacts
        .into_iter()
        .enumerate()
        .map(|(index, message)| {
            contact(message, given(request.max_force))
                .ok_or_else(|| format!("the normal of contact {index} is zero or not finite"))
        });
    Ok(CandidateRequest {
        frame: request.header.frame_id,
        contacts: contacts.collect::<Result<_, _>>()?,
        mass: given(request.mass),
        com: request.has_com.then(|| point(&request.com)),
    })
}

fn contact(message: msg::Contact, max_force: Option<f64>) -> Option<Contact> {
    let normal = Vector3::new(message.normal.x, message.normal.y, message.normal.z);
    let normal = Unit::new_normalize(normal / normal.amax());
    normal
        .iter()
        .all(|component| component.is_finite())
        .then(|| Contact {
            name: message.name,
            friction: Friction {
                mu: [message.mu; 2],
                torsion: message.torsion,
            },
            max_force,
            ..Contact::new(point(&message.position), normal)
        })
}

fn point(point: &geometry_msgs::msg::Point) -> Point3<f64> {
    Point3::new(point.x, point.y, point.z)
}

fn response(scored: Result<LiveAnalysis, String>) -> Response {
    let success = scored.is_ok();
    let (analysis, message) = match scored {
        Ok(analysis) => (analysis, String::new()),
        Err(cause) => (LiveAnalysis::default(), text(&cause)),
    };
    Response {
        success,
        message,
        force_closure: analysis.force_closure,
        form_closure: analysis.form_closure,
        holds: analysis.holds,
        epsilon: analysis.epsilon,
        load_margin: analysis.load_margin,
        required_force: analysis.required_force,
        disturbance_margin: analysis.disturbance_margin,
        extras: Vec::new(),
    }
}
