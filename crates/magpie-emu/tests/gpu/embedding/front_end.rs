use magpie_cmdlist::Unpack;
use magpie_emu::{Code, Command, Emulator, Error, Event, FrontEnd, Screen};

use super::{CUBE_VERTICES, cube, picture_of};

#[test]
fn events_come_in_the_order_of_their_commands() {
    let gpu = FrontEnd::spawn(Emulator::new()).unwrap();
    let events = gpu.events().clone();
    let outside = Command::Load { address: 0, bytes: [1].into() };
    let mistakes = [Command::PixelStore(Unpack::Alignment(3).into()), outside.clone(), outside];
    mistakes.into_iter().chain(cube()).for_each(|command| gpu.submit(command));
    assert_eq!(gpu.finish().findings()[0].count, 2);

    let events: Vec<_> = events.iter().collect();
    assert!(matches!(&events[0], Event::Refused { command: 0, error, .. } if *error == Error::InvalidValue));
    assert!(matches!(&events[1], Event::Finding(finding) if finding.code == Code::AddressOutsideMemory));
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Finding(_))).count(), 1);
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Interrupt(_))).count(), 4);
    let Some(Event::Frame { number: 0, screens, .. }) = events.last() else { panic!("{events:?}") };
    assert_eq!(*screens, [(Screen::Top, picture_of(&cube()))]);
}

#[test]
fn a_call_sees_the_commands_before_it_and_no_other_instance() {
    let [busy, idle] = [(); 2].map(|()| FrontEnd::spawn(Emulator::new()).unwrap());
    cube().into_iter().for_each(|command| busy.submit(command));
    let first_number = |emulator: &mut Emulator| emulator.read_memory(CUBE_VERTICES, 4).unwrap().to_vec();
    assert_eq!(busy.call(first_number), (-1f32).to_le_bytes());
    assert_eq!(idle.call(first_number), [0; 4]);
}

#[test]
fn events_that_nobody_receives_stop_at_a_limit_and_say_so() {
    let gpu = FrontEnd::spawn(Emulator::new()).unwrap();
    cube().into_iter().chain(vec![Command::EndFrame; 400]).for_each(|command| gpu.submit(command));
    gpu.call(|_| ());
    let events: Vec<_> = gpu.events().try_iter().collect();
    let frames = events.iter().filter(|event| matches!(event, Event::Frame { .. })).count();
    assert_eq!((frames, events.last()), ((128 << 20) / (400 * 240 * 4), Some(&Event::Overflow)));
    gpu.submit(Command::EndFrame);
    assert!(matches!(gpu.events().recv(), Ok(Event::Frame { number: 401, .. })));
}
