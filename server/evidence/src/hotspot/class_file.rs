//! The log names a call by its offset in the bytecode. The class file turns that into a line.

use cafebabe::attributes::{AttributeData, CodeData};
use cafebabe::bytecode::Opcode;
use cafebabe::{ClassFile, MethodInfo};
use devirt_model::{Name, guarded};

use super::log::BytecodeLocation;
use crate::Position;

pub fn parse<'a>(bytes: &'a [u8], binary_name: &str) -> Option<ClassFile<'a>> {
    guarded(|| cafebabe::parse_class(bytes)).ok()?.ok().filter(|class| class.this_class.to_string() == binary_name)
}

pub fn source_name<'a>(class: &'a ClassFile) -> Option<&'a str> {
    class.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::SourceFile(name) => Some(&**name),
        _ => None,
    })
}

/// `None` unless the method is still as long as in the log, and still calls `callee` at that offset.
pub fn locate(class: &ClassFile, place: &BytecodeLocation, callee: Name) -> Option<(u32, Position)> {
    let start = format!("({})", place.method.parameters.replace('.', "/"));
    let is_it =
        |method: &&MethodInfo| method.name == *place.method.name && method.descriptor.to_string().starts_with(&start);
    let mut codes =
        class.methods.iter().filter(is_it).flat_map(|method| &method.attributes).filter_map(
            |attribute| match &attribute.data {
                AttributeData::Code(code) => Some(code),
                _ => None,
            },
        );
    let code = codes.find(|code| code.code.len() as u64 == place.method.code_length)?;
    let line = line_at(code, place.offset as usize)?;
    let calls = code.bytecode.as_ref()?.opcodes.iter().filter(|(offset, opcode)| match opcode {
        Opcode::Invokevirtual(member) | Opcode::Invokeinterface(member, _) => {
            member.name_and_type.name == *callee && line_at(code, *offset) == Some(line)
        }
        _ => false,
    });
    let offsets = Vec::from_iter(calls.map(|(offset, _)| *offset as u64));
    let index = offsets.iter().position(|offset| *offset == place.offset)?;
    Some((line, Position::Nth { index: index as u32, count: offsets.len() as u32 }))
}

fn line_at(code: &CodeData, offset: usize) -> Option<u32> {
    let entries = code.attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::LineNumberTable(entries) => &entries[..],
        _ => &[],
    });
    let before = entries.filter(|entry| usize::from(entry.start_pc) <= offset);
    before.max_by_key(|entry| entry.start_pc).map(|entry| entry.line_number.into())
}
