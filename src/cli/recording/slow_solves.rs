//! Analyses that the node would give up on. Replay waits for them, so only a warning can show them.

/// One or two may be a cold start, or another process that took the core.
const LEAST_COUNT: u64 = 3;

pub struct SlowSolves {
    timeout: f64,
    count: u64,
    longest: f64,
}

impl SlowSolves {
    pub fn new(timeout: f64) -> Self {
        Self {
            timeout,
            count: 0,
            longest: 0.0,
        }
    }

    pub fn on_solved(&mut self, seconds: f64) {
        self.count += u64::from(seconds > self.timeout);
        self.longest = self.longest.max(seconds);
    }

    pub fn warning(&self) -> Option<String> {
        let Self { count, longest, .. } = self;
        (*count >= LEAST_COUNT).then(|| {
            format!(
                "{count} analyses took longer than analysis_timeout on this machine, up to \
                 {longest:.3} s. The node would give rough margins or NO_DATA there: raise it, \
                 or use fewer contacts or cone edges"
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn analyses_that_keep_outlasting_the_timeout_name_it() {
        let mut solves = SlowSolves::new(0.25);
        for seconds in [0.9, 0.1, 0.3, 0.2] {
            solves.on_solved(seconds);
        }
        assert_eq!(solves.warning(), None);
        solves.on_solved(0.4);
        let warning = solves.warning().unwrap();
        assert!(warning.starts_with("3 analyses took longer than analysis_timeout"));
        assert!(warning.contains("0.900 s"));
    }
}
