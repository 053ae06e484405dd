//! The shapes of calls and requests. A shape has a letter for each word:
//!
//! | Letter | The word |
//! |---|---|
//! | `n` | A number, most often a small one |
//! | `z` | Most often zero, as the high half of a size is |
//! | `h` | A handle |
//! | `m` | An address |
//! | `g` | A size in whole pages |
//! | `a` | An archive |
//! | `i` | An applet |
//! | `f`, `s`, `p` | A path's form, size and address |

/// The supervisor calls with their arguments, and whether each gives a handle.
pub const CALLS: &[(u32, &str, bool)] = &[
    (0x01, "nmmgn", false),
    (0x02, "zzm", false),
    (0x0A, "nz", false),
    (0x0B, "zh", false),
    (0x0C, "hn", false),
    (0x13, "zn", true),
    (0x14, "h", false),
    (0x15, "znn", true),
    (0x16, "zhn", false),
    (0x17, "zn", true),
    (0x18, "h", false),
    (0x19, "h", false),
    (0x1A, "zn", true),
    (0x1B, "hnnzz", false),
    (0x1C, "h", false),
    (0x1E, "zmgn", true),
    (0x1F, "hmn", false),
    (0x20, "hm", false),
    (0x22, "hmnnnz", false),
    (0x23, "h", false),
    (0x24, "hznz", false),
    (0x25, "nmnnz", false),
    (0x27, "zh", true),
    (0x39, "mhmn", false),
    (0x3D, "mn", false),
    (0x54, "hmn", false),
    (0x70, "hmmgnn", false),
];

pub struct Request {
    pub service: &'static str,
    pub command: u32,
    pub shape: &'static str,
    /// The word of the reply that has a handle.
    pub handle_at: Option<u32>,
}

const fn request(service: &'static str, command: u32, shape: &'static str) -> Request {
    Request { service, command, shape, handle_at: None }
}

const fn opening(service: &'static str, command: u32, shape: &'static str, handle_at: u32) -> Request {
    Request { service, command, shape, handle_at: Some(handle_at) }
}

/// In place of a service's name: the request goes to a handle from an earlier reply, such as a file's.
pub const OPENED: &str = "";

pub const REQUESTS: &[Request] = &[
    opening("APT:U", 0x01, "n", 5),
    opening("APT:U", 0x02, "in", 4),
    request("APT:U", 0x0C, "iinnzhzm"),
    opening("APT:U", 0x0D, "in", 6),
    request("APT:U", 0x1E, "inzhzm"),
    opening("APT:U", 0x44, "", 4),
    request("cfg:u", 0x01, "nnzm"),
    request("csnd:SND", 0x01, "nnn"),
    request("csnd:SND", 0x03, "n"),
    request("dsp::DSP", 0x0D, "nnzm"),
    request("dsp::DSP", 0x10, "nnn"),
    request("dsp::DSP", 0x15, "nnzh"),
    opening("fs:USER", 0x802, "zazfsnzzp", 3),
    opening("fs:USER", 0x803, "zazzfsnzzmzp", 3),
    request("fs:USER", 0x804, "zazfszp"),
    request("fs:USER", 0x805, "zazfsazfszpzp"),
    request("fs:USER", 0x806, "zazfszp"),
    request("fs:USER", 0x807, "zazfszp"),
    request("fs:USER", 0x808, "zazfsznzzp"),
    request("fs:USER", 0x809, "zazfszzp"),
    request("fs:USER", 0x80A, "zazfsazfszpzp"),
    opening("fs:USER", 0x80B, "azfszp", 3),
    request("fs:USER", 0x80D, "aznnnzmzm"),
    request("gsp::Gpu", 0x01, "nnzm"),
    request("gsp::Gpu", 0x02, "nnzmzm"),
    request("gsp::Gpu", 0x04, "nn"),
    request("gsp::Gpu", 0x05, "nnmmnnnz"),
    request("gsp::Gpu", 0x0B, "n"),
    request("ps:ps", 0x0D, "nzm"),
    request(OPENED, 0x801, "nzm"),
    request(OPENED, 0x802, "nznzm"),
    request(OPENED, 0x803, "nznzzm"),
    request(OPENED, 0x805, "nz"),
    opening(OPENED, 0x80C, "", 3),
];

/// These get commands of any number and shape.
pub const SERVICES: &[&str] = &[
    "ac:u", "am:u", "APT:U", "cfg:u", "csnd:SND", "dsp::DSP", "frd:u", "fs:USER", "gsp::Gpu", "hid:USER", "ir:rst",
    "mcu::HWC", "ps:ps", "ptm:u", "soc:U", "ssl:C", "y2r:u", "unknown",
];
