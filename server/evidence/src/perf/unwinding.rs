//! Under `--call-graph dwarf` a sample has a copy of the stack. The programs' unwind tables find the callers in it.

use addr2line::gimli::{
    BaseAddresses, CfaRule, CieOrFde, EhFrame, FrameDescriptionEntry, Register, RegisterRule, UnwindContext,
    UnwindSection,
};
use linux_perf_data::linux_perf_event_reader::SampleRecord;

use super::memory::Memory;
use crate::program::{Program, Section};

/// The stack pointer, the frame pointer and the return address.
type Registers<T> = [T; 3];

#[derive(Clone, Copy)]
pub struct Architecture {
    /// How perf numbers the registers. The last is not recorded where the return address is on the stack.
    recorded: Registers<Option<u64>>,
    program_counter: u64,
    dwarf: Registers<Register>,
}

impl Architecture {
    pub fn named(name: &str) -> Option<Self> {
        let (recorded, program_counter, dwarf) = match name {
            "x86_64" => ([Some(7), Some(6), None], 8, [7, 6, 16]),
            "aarch64" => ([Some(31), Some(29), Some(30)], 32, [31, 29, 30]),
            _ => return None,
        };
        Some(Self { recorded, program_counter, dwarf: dwarf.map(Register) })
    }
}

pub struct UnwindTable<'a> {
    section: EhFrame<Section<'a>>,
    bases: BaseAddresses,
    /// In the order of their addresses.
    functions: Vec<FrameDescriptionEntry<Section<'a>>>,
}

impl<'a> UnwindTable<'a> {
    pub fn of(program: &Program<'a>) -> Option<Self> {
        let (data, address) = program.unwind_tables?;
        let (section, bases) = (EhFrame::from(data), BaseAddresses::default().set_eh_frame(address));
        let (mut entries, mut functions) = (section.entries(&bases), Vec::new());
        while let Ok(Some(entry)) = entries.next() {
            if let CieOrFde::Fde(partial) = entry {
                functions.extend(partial.parse(EhFrame::cie_from_offset));
            }
        }
        functions.sort_by_key(FrameDescriptionEntry::initial_address);
        Some(Self { section, bases, functions })
    }

    /// The registers of the caller.
    fn step(
        &self,
        address: u64,
        (numbers, values): (Registers<Register>, Registers<u64>),
        read: impl Fn(u64) -> Option<u64>,
    ) -> Option<Registers<u64>> {
        let function = self.functions[..self.functions.partition_point(|it| it.initial_address() <= address)].last()?;
        let mut context = UnwindContext::new();
        let row = function.unwind_info_for_address(&self.section, &self.bases, &mut context, address).ok()?;
        let &CfaRule::RegisterAndOffset { register, offset } = row.cfa() else { return None };
        let frame = values[numbers.iter().position(|number| *number == register)?].wrapping_add_signed(offset);
        let restored = |index: usize| match row.register(numbers[index]) {
            // An epilogue has popped it, so it is no longer in the copy but back in its register.
            Some(RegisterRule::Offset(offset)) => read(frame.wrapping_add_signed(offset)).unwrap_or(values[index]),
            _ => values[index],
        };
        Some([frame, restored(1), restored(2)])
    }
}

/// `None` for a sample that has no copy of the stack, or that was taken in the kernel.
pub fn return_addresses(
    sample: &SampleRecord,
    architecture: Architecture,
    memory: &Memory,
    count: usize,
) -> Option<Vec<u64>> {
    let (registers, stack) = (sample.user_regs.as_ref()?, sample.user_stack.as_ref()?.0.as_slice());
    let mut address = registers.get(architecture.program_counter).filter(|address| Some(*address) == sample.ip)?;
    let mut values = architecture.recorded.map(|number| number.and_then(|it| registers.get(it)).unwrap_or_default());
    let top = values[0];
    let read = |address: u64| {
        let bytes = stack.get(usize::try_from(address.checked_sub(top)?).ok()?..)?.first_chunk()?;
        Some(u64::from_le_bytes(*bytes))
    };
    let mut callers = Vec::new();
    while callers.len() < count
        && let Some((table, within)) = memory.unwind_table(sample.pid?, address)
        && let Some(caller) = table.step(within, (architecture.dwarf, values), read)
        && caller[2] != 0
    {
        callers.push(caller[2]);
        (address, values) = (caller[2] - 1, [caller[0], caller[1], 0]);
    }
    Some(callers)
}
