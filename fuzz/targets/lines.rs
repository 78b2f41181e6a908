//! Mutations of whole lines. libFuzzer's own nearly always spoil a source, and most of what can go
//! wrong takes one that is accepted.

const LINES: [&str; 14] = [
    "\n",
    "mov 0, 1\n",
    "end\n",
    "for 0\n",
    "rof\n",
    "Regards\n",
    ";redcode-94\n",
    ";name Other\n",
    ";assert 1\n",
    ";test\n",
    ";kill Old\n",
    ";password hunter2\n",
    "; password hunter2\n",
    ";strategy A line that is so long that a mail program might have broken it \n",
];
/// Each joins the next line on: in Redcode, in flowed text and in quoted-printable.
const JOINTS: [&str; 3] = ["\\\n", " \n", "=\n"];

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut lines: Vec<_> = data[..size].split_inclusive(|&byte| byte == b'\n').collect();
    if lines.is_empty() {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let [kind, choice, here, there] = seed.to_le_bytes().map(usize::from);
    let (here, there, joined) = (here % lines.len(), there % lines.len(), &mut Vec::new());
    match kind % 12 {
        0 => _ = lines.remove(here),
        1 => lines.swap(here, there),
        2 => lines.insert(here + 1, lines[there]),
        3 => lines.insert(here + 1, LINES[choice % LINES.len()].as_bytes()),
        4 => {
            *joined =
                [lines[here].trim_ascii_end(), JOINTS[choice % JOINTS.len()].as_bytes()].concat();
            lines[here] = joined;
        }
        _ => return libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
    let mutated = lines.concat();
    let size = mutated.len().min(max_size);
    data[..size].copy_from_slice(&mutated[..size]);
    size
});
