//! Running a program that answers puzzle after puzzle, a line for each, until its input ends.
//!
//! All the inputs are there when it starts, so it need not flush. It stands in for a host, and can only pass a case.

use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::{Attempt, End, Executor, Limits, Request, Run, Way};

/// Their answers must fit in the output that a program is allowed.
pub const MOST_IN_A_BATCH: usize = 16_384;
const MOST_BYTES: usize = 8 << 20;

pub(super) struct Batched {
    spawner: Box<dyn Executor>,
    limits: Limits,
    /// How many inputs the next start gets. It is small after trouble, since finding the cause takes more starts.
    size: usize,
    /// More than this many take longer together than one case may.
    most: usize,
}

impl Batched {
    pub(super) fn new(spawner: Box<dyn Executor>, limits: Limits) -> Batched {
        Batched {
            spawner,
            limits,
            size: MOST_IN_A_BATCH,
            most: MOST_IN_A_BATCH,
        }
    }

    /// The inner error says why it did not start.
    fn spawn(&mut self, inputs: &[&str], cancel: &AtomicBool) -> Result<Result<Run, String>> {
        Ok(
            match self
                .spawner
                .run(&Request::spawn(&inputs.concat()), cancel)?
            {
                Attempt::Ran(mut runs) => Ok(runs.swap_remove(0)),
                Attempt::NoHost(reason) | Attempt::NotStarted(reason) => Err(reason),
            },
        )
    }

    /// The runs up to the first input after which the program goes wrong. `troubled` is its run on all of them.
    fn run_up_to_trouble(
        &mut self,
        inputs: &[&str],
        mut troubled: Run,
        cancel: &AtomicBool,
    ) -> Result<Attempt> {
        let mut sound: Option<Run> = None;
        let mut most_sound = 0;
        let mut fewest_troubled = inputs.len();
        while most_sound + 1 < fewest_troubled {
            let count = most_sound.midpoint(fewest_troubled);
            match self.spawn(&inputs[..count], cancel)? {
                Err(reason) => return Ok(Attempt::NotStarted(reason)),
                Ok(run) if is_sound(&run, count) => {
                    most_sound = count;
                    let is_merely_long =
                        is_out_of_time(&troubled, self.limits) && 4 * run.cpu > self.limits.time;
                    if is_merely_long {
                        self.most = count.div_ceil(2);
                        return Ok(Attempt::Ran(split(run)));
                    }
                    sound = Some(run);
                }
                Ok(run) => {
                    fewest_troubled = count;
                    troubled = run;
                }
            }
        }
        self.size = 2 * fewest_troubled;
        let mut runs = sound.map(split).unwrap_or_default();
        if most_sound > 0 {
            troubled.tokens = troubled
                .lines
                .get(most_sound..)
                .unwrap_or_default()
                .join(" ");
        }
        runs.push(troubled);
        Ok(Attempt::Ran(runs))
    }
}

impl Executor for Batched {
    fn run(&mut self, request: &Request, cancel: &AtomicBool) -> Result<Attempt> {
        if request.way == Way::Spawned {
            return self.spawner.run(request, cancel);
        }
        let mut count = 0;
        let mut bytes = 0;
        while count < request.inputs.len().min(self.size).min(self.most) && bytes < MOST_BYTES {
            bytes += request.inputs[count].len();
            count += 1;
        }
        let inputs = &request.inputs[..count];
        match self.spawn(inputs, cancel)? {
            Err(reason) => Ok(Attempt::NotStarted(reason)),
            Ok(run) if is_sound(&run, count) && !is_out_of_time(&run, self.limits) => {
                self.size = (2 * self.size).min(MOST_IN_A_BATCH);
                Ok(Attempt::Ran(split(run)))
            }
            Ok(run) => self.run_up_to_trouble(inputs, run, cancel),
        }
    }
}

fn is_sound(run: &Run, inputs: usize) -> bool {
    run.end == End::Exit(0) && run.lines.len() == inputs
}

fn is_out_of_time(run: &Run, limits: Limits) -> bool {
    matches!(run.end, End::CpuTime | End::Idle) || run.cpu > limits.time
}

/// A run for each line, with an equal share of the time.
fn split(mut whole: Run) -> Vec<Run> {
    let lines = std::mem::take(&mut whole.lines);
    whole.cpu /= lines.len() as u32;
    whole.is_one_line = true;
    for text in [&mut whole.tokens, &mut whole.last_tokens, &mut whole.stderr] {
        text.clear();
    }
    let run = |tokens: String| Run {
        tokens,
        ..whole.clone()
    };
    lines.into_iter().map(run).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::exec::Launch;
    use crate::exec::fake::{executors, printing};

    /// Its program echoes its lines, takes a millisecond for each, and dies at an `x` with all its output unflushed.
    fn runs_of(inputs: &[&str]) -> Vec<(String, End)> {
        let limits = Limits {
            time: Duration::from_millis(100),
            memory: 1,
        };
        let spawner = executors(move |input: &str, _| {
            let lines: Vec<String> = input.lines().map(String::from).collect();
            let cpu = Duration::from_millis(lines.len() as u64);
            let end = if cpu > limits.time {
                End::CpuTime
            } else {
                End::Exit(input.contains('x').into())
            };
            let lines = if end == End::Exit(0) {
                lines
            } else {
                Vec::new()
            };
            Some(Run {
                lines,
                cpu,
                end,
                ..printing("")
            })
        });
        let mut batched = Batched::new(spawner(&Launch::cold(Vec::new(), limits)).unwrap(), limits);
        let request = Request {
            inputs: inputs.into(),
            way: Way::Fresh,
            seed: 0,
        };
        let Attempt::Ran(runs) = batched.run(&request, &AtomicBool::new(false)).unwrap() else {
            panic!("it did not run");
        };
        runs.into_iter().map(|run| (run.tokens, run.end)).collect()
    }

    #[test]
    fn a_crash_is_pinned_on_its_input_although_the_earlier_answers_were_lost() {
        for at in 0..9 {
            let mut inputs = ["a\n"; 9];
            inputs[at] = "x\n";
            let mut expected = vec![("a".into(), End::Exit(0)); at];
            expected.push((String::new(), End::Exit(1)));
            assert_eq!(runs_of(&inputs), expected);
        }
    }

    #[test]
    fn no_input_is_blamed_for_the_time_that_all_took_together() {
        let runs = runs_of(&["a\n"; 500]);
        assert!(runs.len() > 25 && runs.iter().all(|(_, end)| *end == End::Exit(0)));
    }
}
