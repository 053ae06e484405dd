//! Scheduling, time, and each object that threads wait for. In a trace, `M` is the main thread.

use magpie_system::Settings;

use crate::{finish, lines, start};

#[test]
fn threads_run_in_the_order_that_priorities_and_objects_give() {
    let console = finish(start("threads.3dsx", Settings::default()), 0);
    let expected = [
        "priorities: uMel",
        "yielding: ababab",
        "one-shot event: aMb, then 09401bfe, cleared 09401bfe",
        "sticky event: abM, then 00000000, cleared 09401bfe",
        "pulse event: abM, then 09401bfe, cleared 09401bfe",
        "mutex: 21a, not owned d8e0041f, abandoned 00000000",
        "semaphore: aMbc, too many e0e01bfd, left 1",
        "arbiter: aMbc, word -3, timed out 09401bfe",
        "timer: 5 25 45, cancelled 09401bfe at 100",
        "any: 1 at 3, all at 7",
        "atomic count: 101000",
        "closed handle: d8e007f7",
    ];
    assert_eq!(lines(&console), expected);
    assert_eq!(console.notes(), [""; 0]);
}

#[test]
fn a_second_run_takes_the_same_instructions_and_the_same_time() {
    let [first, second] = [(); 2].map(|()| {
        let console = finish(start("threads.3dsx", Settings::default()), 0);
        (console.system().instructions(), console.system().elapsed())
    });
    assert_eq!(first, second);
}
