//! The lines of callgrind's format.
//!
//! `fl=`, `fn=` and `ob=` set where the following costs are; `cfn=` and `calls=` announce a call, whose place is on the
//! next line. A name is given once as `(7) name` and then as `(7)`. A position may be relative to the previous one.

use devirt_model::{File, Name};
use rustc_hash::FxHashMap;

use crate::sources::Sources;
use crate::{Function, MAX_CALLS};

#[derive(Default)]
pub struct Parser {
    pub instructions: FxHashMap<Instruction, FxHashMap<Function, Calls>>,
    /// The instructions of the whole run.
    pub total: u64,
    pub has_project_lines: bool,
    pub is_whole: bool,
    files: Names<Option<File>>,
    functions: Names<Option<Function>>,
    objects: Names<Name>,
    has_addresses: bool,
    lacks_lines: bool,
    object: Name,
    /// The file of the function, and that of the code inlined into it.
    function_file: Option<File>,
    file: Option<File>,
    caller: Option<Function>,
    callee: Option<Function>,
    announced_calls: Option<u64>,
    address: u64,
    line: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Calls {
    pub count: u64,
    /// In the callee and in all that it calls.
    pub instructions: u64,
}

/// Without addresses, all the calls of one function on a line count as one instruction.
#[derive(PartialEq, Eq, Hash)]
pub struct Instruction {
    pub file: File,
    pub line: u32,
    pub caller: Name,
    pub object: Name,
    pub address: Option<u64>,
    callee: Option<Function>,
}

impl Parser {
    pub fn read_line(&mut self, line: &str, sources: &mut Sources) {
        if line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first)) {
            return self.read_cost(line);
        }
        let Some((key, value)) = line.split_once(['=', ':']) else { return };
        match key {
            "fl" | "fi" | "fe" | "cfi" | "cfl" | "jfi" => {
                let file = self.files.resolve(value, |path| sources.at_path(path));
                match key {
                    "fl" => (self.file, self.function_file) = (file, file),
                    "fi" | "fe" => self.file = file,
                    _ => {}
                }
            }
            "fn" | "cfn" | "jfn" => {
                // `f()'2` is the second level of a recursion, and `f()'g()` is `f` called from `g`.
                let function = self.functions.resolve(value, |name| Some(Function::parse(name.split('\'').next()?)?.0));
                match key {
                    "fn" => (self.caller, self.file) = (function, self.function_file),
                    "cfn" => self.callee = function,
                    _ => {}
                }
            }
            "ob" => self.object = self.objects.resolve(value, Name::new),
            "cob" => drop(self.objects.resolve(value, Name::new)),
            "calls" => self.announced_calls = value.split_whitespace().next().and_then(number),
            "positions" => {
                (self.has_addresses, self.lacks_lines) = (value.contains("instr"), !value.contains("line"));
                self.is_whole = false;
            }
            "totals" => {
                self.is_whole = true;
                self.total = self.total.max(value.split_whitespace().next().and_then(number).unwrap_or(0));
            }
            _ => {}
        }
    }

    fn read_cost(&mut self, text: &str) {
        let mut fields = text.split_ascii_whitespace();
        if self.has_addresses {
            self.address = moved(self.address, fields.next());
        }
        self.line = moved(self.line, fields.next().filter(|_| !self.lacks_lines));
        let instructions = fields.next().and_then(number).unwrap_or(0);
        if self.announced_calls.is_none() {
            self.total = self.total.saturating_add(instructions);
        }
        let calls = self.announced_calls.take().filter(|calls| (1..=MAX_CALLS).contains(calls));
        let (Some(calls), Some(file), Ok(line @ 1..)) = (calls, self.file, u32::try_from(self.line)) else { return };
        self.has_project_lines = true;
        let Some(callee) = self.callee.filter(|callee| !callee.class.is_empty()) else { return };
        let instruction = Instruction {
            file,
            line,
            caller: self.caller.map(|caller| caller.name).unwrap_or_default(),
            object: self.object,
            address: self.has_addresses.then_some(self.address),
            callee: (!self.has_addresses).then_some(callee),
        };
        let sum = self.instructions.entry(instruction).or_default().entry(callee).or_default();
        sum.count = (sum.count + calls).min(MAX_CALLS);
        sum.instructions = sum.instructions.saturating_add(instructions);
    }
}

#[derive(Default)]
struct Names<T>(FxHashMap<u64, T>);

impl<T: Copy + Default> Names<T> {
    fn resolve(&mut self, value: &str, meaning: impl FnOnce(&str) -> T) -> T {
        let compressed = value.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        match compressed.and_then(|(id, name)| Some((number(id)?, name.trim_start()))) {
            Some((id, "")) => self.0.get(&id).copied().unwrap_or_default(),
            Some((id, name)) => *self.0.entry(id).insert_entry(meaning(name)).get(),
            None => meaning(value),
        }
    }
}

fn moved(previous: u64, field: Option<&str>) -> u64 {
    let moved = field.and_then(|field| match field.as_bytes()[0] {
        b'+' => previous.checked_add(number(&field[1..])?),
        b'-' => previous.checked_sub(number(&field[1..])?),
        _ => number(field),
    });
    moved.unwrap_or(previous)
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}
