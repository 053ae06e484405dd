use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::bare_lists::{COPY_ALL, texts};
use crate::native::version_1;

fn samples() -> Vec<Vec<u8>> {
    let written = Form::WRITABLE.iter().map(|&form| write(form, &version_1()));
    written.chain(texts(&LIST).into_iter().chain([COPY_ALL.to_owned()]).map(String::into_bytes)).collect()
}

#[test]
fn a_dump_that_is_cut_anywhere_is_refused() {
    let [trace, native] = [Form::CiTrace, Form::Native].map(|form| write(form, &version_1()));
    for file in [gzip(&trace), gzip(&native), trace, native] {
        for length in (0..file.len()).filter(|&length| length < 200 || length + 200 > file.len() || length % 997 == 0) {
            assert!(read(&file[..length]).is_err(), "{length} of {} bytes", file.len());
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 1000, ..seeded() })]

    #[test]
    fn a_damaged_file_gives_commands_or_an_error_with_a_place(
        mut file in prop::sample::select(samples()),
        edits in prop::collection::vec((any::<Index>(), any::<bool>(), any::<u8>()), 1..6),
        form in prop::option::weighted(0.3, prop::sample::select(Form::ALL)),
    ) {
        for (index, is_from_end, byte) in edits {
            // The middle of a CiTrace is zeros, and its two ends hold the structure.
            let distance = index.index(file.len().min(600));
            let offset = if is_from_end { file.len() - 1 - distance } else { distance };
            file[offset] = byte;
        }
        if let Err(error) = read_as(file, form) {
            prop_assert!(error.place.is_some(), "{}", error);
        }
    }
}
