//! Makes lines of what a program prints to libctru's text console, whose escape codes would garble a terminal.

const ESCAPE: u8 = 0x1B;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Text,
    AfterEscape,
    InSequence,
}

/// An escape sequence may be split between two writes, so this remembers where it is.
#[derive(Default)]
pub struct ConsoleText {
    state: State,
    is_line_open: bool,
}

impl ConsoleText {
    /// The text in `bytes`. Colours are dropped, and a move of the cursor ends the line.
    pub fn plain(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        for &byte in bytes {
            match (self.state, byte) {
                (_, ESCAPE) => self.state = State::AfterEscape,
                (State::AfterEscape, b'[') => self.state = State::InSequence,
                (State::InSequence, b'0'..=b'9' | b';' | b'?') => {}
                (State::InSequence, command) => {
                    self.state = State::Text;
                    if matches!(command, b'H' | b'f' | b'J' | b'A' | b'B' | b'u') {
                        text.extend(self.finish());
                    }
                }
                (_, b'\r') => {}
                (_, byte) => {
                    self.state = State::Text;
                    if !byte.is_ascii_control() || matches!(byte, b'\n' | b'\t') {
                        text.push(byte);
                        self.is_line_open = byte != b'\n';
                    }
                }
            }
        }
        text
    }

    /// What it takes to end the line.
    pub fn finish(&mut self) -> &'static [u8] {
        if std::mem::take(&mut self.is_line_open) { b"\n" } else { b"" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_go_and_moves_end_the_line_even_when_split() {
        let mut console = ConsoleText::default();
        let writes: [&[u8]; 3] = [b"\x1b[2J\x1b[1;1H\x1b[31mScore\x1b[0m: 3\x1b[", b"2;1HLives\x07\r\n", b"\x1b[5;1H"];
        assert_eq!(writes.map(|bytes| console.plain(bytes)).concat(), b"Score: 3\nLives\n");
    }
}
