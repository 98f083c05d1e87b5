//! For tests of running: a corpus and a detector that misbehave on demand, and processes in the background.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Desk, Outcome};

/// Finds the first five characters of each pair, and does what the suspicious text tells it to.
const DETECTOR: &str = r#"
home=$(dirname "$0")
while read -r susp src; do
    echo "$susp" >> "$home/started"
    xml="$4/${susp%.txt}-${src%.txt}.xml"
    case $(cat "$3/$susp") in
        *CRASH*) echo "the detector's own words" >&2; exit 3;;
        *HANG*) sleep 600 & echo $! >> "$home/sleepers"; wait;;
        *GARBLE*) echo "ran out of ink"; echo "<document" > "$xml"; continue;;
        *RENAME*) echo "<document reference='$susp'><feature name='reuse' this_offset='0'/></document>" > "$xml"; continue;;
        *MUTE*) echo "lost for words"; continue;;
        *KILL*) kill -s KILL $PPID; exit;;
        *GATE*) echo $PPID >> "$home/workers"; until [ -e "$home/open" ]; do sleep 0.02; done;;
    esac
    echo "<document reference='$susp'><feature name='detected-plagiarism' this_offset='0' this_length='5'
        source_reference='$src' source_offset='0' source_length='5'/></document>" > "$xml"
done < "$1"
"#;

pub const TEMPLATE: &str = "sh detector.sh {pairs} {src} {susp} {out}";

/// A desk with `detector.sh`, and `corpus` with a pair for each of `orders`, whose first five characters are a case.
pub fn rig(orders: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("detector.sh", DETECTOR);
    for (index, order) in orders.iter().enumerate() {
        // Earlier pairs are larger, and so go first.
        desk.write(
            &format!("corpus/susp/s{index}.txt"),
            format!("Hello {order:10}{}", ".".repeat(orders.len() - index)),
        );
        desk.write(&format!("corpus/src/r{index}.txt"), "Hello there");
        let case = format!(
            "this_offset='0' this_length='5' source_reference='r{index}.txt' source_offset='0' source_length='5'"
        );
        desk.write(
            &format!("corpus/01-all/s{index}-r{index}.xml"),
            format!("<document reference='s{index}.txt'><feature name='plagiarism' {case}/></document>"),
        );
    }
    desk.write(
        "corpus/pairs",
        (0..orders.len()).map(|index| format!("s{index}.txt r{index}.txt\n")).collect::<String>(),
    );
    desk
}

impl Desk {
    pub fn with_detector(&self, line: &str) -> Command {
        let mut command = self.command(line);
        command.args(["--command", TEMPLATE]);
        command
    }

    /// The files of a run that must not depend on how it went.
    pub fn results(&self, run: &str) -> BTreeMap<String, String> {
        let detections = fs::read_dir(self.path(run).join("detections")).unwrap();
        let detections = detections.map(|file| format!("detections/{}", file.unwrap().file_name().display()));
        let names = detections.chain(["scores.csv".to_owned(), "run.json".to_owned()]);
        let names = names.filter(|name| self.path(run).join(name).exists());
        names.map(|name| (name.clone(), self.read(&format!("{run}/{name}")))).collect()
    }

    /// Asserts that no file of the run holds `secret`.
    #[track_caller]
    pub fn assert_nowhere(&self, run: &str, secret: &str) {
        let holders = Command::new("grep").args(["-r", "-l", secret]).arg(self.path(run)).output().unwrap();
        assert_eq!(holders.status.code(), Some(1), "{holders:?}");
    }

    /// The `status` column of `pairs.csv`.
    pub fn statuses(&self, run: &str) -> Vec<String> {
        let rows = self.read(&format!("{run}/pairs.csv"));
        rows.lines().filter(|row| row.contains(".txt,")).map(|row| row.split(',').nth(2).unwrap().to_owned()).collect()
    }

    /// Waits until the file has `count` lines, and gives them.
    #[track_caller]
    pub fn lines(&self, name: &str, count: usize) -> Vec<String> {
        let lines =
            || fs::read_to_string(self.path(name)).unwrap_or_default().lines().map(str::to_owned).collect::<Vec<_>>();
        until(name, || lines().len() >= count);
        lines()
    }
}

/// A process that is killed if its test fails first.
pub struct Background(Option<Child>);

impl Background {
    pub fn start(mut command: Command) -> Self {
        Self(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub fn signal(&self, name: &str) {
        assert!(signal(name, &self.0.as_ref().unwrap().id().to_string()));
    }

    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        until("the end of a process", || self.0.as_mut().unwrap().try_wait().unwrap().is_some());
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

#[track_caller]
pub fn finish(command: Command) -> Outcome {
    Background::start(command).finish()
}

pub fn signal(name: &str, pid: &str) -> bool {
    Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, pid]).status().unwrap().success()
}

/// A zombie counts as gone: in a container nothing may be there to reap it.
pub fn is_gone(pid: &str) -> bool {
    let exists = Command::new("sh").args(["-c", r#"kill -s 0 "$0""#, pid]).output().unwrap().status.success();
    !exists || std::fs::read_to_string(format!("/proc/{pid}/status")).is_ok_and(|status| status.contains("State:\tZ"))
}

/// The bound only keeps a broken build from hanging the tests.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
