//! Embeds the GPU: lends it memory, records a frame, goes back to a saved state, and replays the recording on a thread.
//! Run it with `cargo run -p magpie-emu --example embed`.

use magpie_cmdlist::strip::{Strip, StripState};
use magpie_cmdlist::{CommandList, Framebuffer, Panel};
use magpie_emu::{Emulator, Event, FrontEnd};

const SCREEN: u32 = 0x2000_0000;

fn frame() -> Result<CommandList, magpie_emu::Error> {
    let mut list = CommandList::default();
    list.clear_color([24, 32, 56, 255])?;
    list.set_strip_state(StripState::default().fill_color([1.0, 0.6, 0.1]))?;
    list.triangular_strip(&Strip::new(&[200.0, 40.0, 0.0, 300.0, 200.0, 0.0, 100.0, 200.0, 0.0]))?;
    list.present(&Framebuffer::new(Panel::Top, SCREEN))?;
    list.end_frame()?;
    Ok(list)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut emulator = Emulator::new();
    emulator.lend_fcram(vec![0; 1 << 20]);
    let blank = emulator.save_state();

    emulator.start_recording();
    let picture = emulator.run(&frame()?)?.top_screen().ok_or("the top screen is off")?;
    let recording = emulator.stop_recording();
    println!("recorded {} commands, with {} findings", recording.len(), emulator.take_findings().len());

    emulator.restore_state(&blank)?;
    let gpu = FrontEnd::spawn(emulator)?;
    recording.into_iter().for_each(|command| gpu.submit(command));
    for event in gpu.events() {
        if let Event::Frame { screens, .. } = event {
            println!("the replay shows the same picture: {}", screens[0].1 == picture);
            break;
        }
    }
    Ok(())
}
