//! The names of a program's functions.

use std::ffi::CStr;

use arrayvec::ArrayString;
use cpp_demangle::DemangleOptions;

/// A C++ name that is longer than this stays mangled. A short one can be made to expand without end.
const MAX_NAME_BYTES: usize = 256;

pub struct Function {
    pub address: u32,
    /// Is 0 for some that are written in assembly.
    pub size: u32,
    pub name_offset: usize,
}

#[derive(Default)]
pub struct Symbols {
    /// In the order of their addresses.
    functions: Vec<Function>,
    /// Each ends with a NUL.
    names: Vec<u8>,
}

impl Symbols {
    pub fn new(mut functions: Vec<Function>, names: Vec<u8>) -> Self {
        functions.sort_by_key(|function| (function.address, function.size));
        Self { functions, names }
    }

    pub fn is_empty(&self) -> bool {
        self.functions.is_empty()
    }

    /// The function that `address` is in, such as `main+0x1c`.
    pub fn describe(&self, address: u32) -> Option<String> {
        let function =
            self.functions[..self.functions.partition_point(|function| function.address <= address)].last()?;
        let offset = address - function.address;
        let name = CStr::from_bytes_until_nul(self.names.get(function.name_offset..)?).ok()?.to_string_lossy();
        (offset < function.size || function.size == 0).then(|| format!("{}+{offset:#x}", demangled(&name)))
    }
}

fn demangled(name: &str) -> String {
    if let Ok(rust) = rustc_demangle::try_demangle(name) {
        return format!("{rust:#}");
    }
    let mut text = ArrayString::<MAX_NAME_BYTES>::new();
    let options = DemangleOptions::new().no_params().no_return_type();
    match cpp_demangle::Symbol::new(name) {
        Ok(symbol) if name.starts_with("_Z") && symbol.structured_demangle(&mut text, &options).is_ok() => {
            text.to_string()
        }
        _ => name.escape_debug().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_all_three_languages_are_readable() {
        let names = ["main", "f", "_ZN4Game6updateEf", "_ZN4pong4main17h0123456789abcdefE"];
        assert_eq!(names.map(demangled), ["main", "f", "Game::update", "pong::main"]);
    }
}
