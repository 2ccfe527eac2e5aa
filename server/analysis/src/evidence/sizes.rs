//! The bytes that a method has in the binaries.

use devirt_evidence::{Signature, Symbol};
use devirt_model::{Db, MethodId, Name, identifiers};

use super::Evidence;

/// `None` if no symbol is surely the method's.
pub(super) fn of_method(db: &dyn Db, evidence: Evidence, method: MethodId) -> Option<u64> {
    let (class, name) = (method.class.get(db), method.get(db).name);
    let simple_name = Name::new(class.name.split('<').next()?);
    let mut symbols = Vec::from_iter(evidence.facts(db).symbols.named(simple_name, name));
    let scope = class.qualified_name.split('<').next()?;
    // A symbol may have inline namespaces, or an enclosing function, that the class's name lacks.
    let is_within = |symbol: &&Symbol| {
        let mut parts = symbol.function.class.split("::");
        scope.split("::").filter(|part| !part.starts_with('(')).all(|part| parts.any(|each| each == part))
    };
    let is_exact = |symbol: &&Symbol| &*symbol.function.class == scope;
    let has_exact = symbols.iter().any(is_exact);
    symbols.retain(|symbol| if has_exact { is_exact(symbol) } else { is_within(symbol) });

    let overloads = method.class.methods(db).filter(|(_, each)| each.name == name);
    let overloads = Vec::from_iter(overloads.map(|(each, _)| (each, declared_signature(db, each))));
    let is_its_own = |symbol: &&Symbol| {
        let likeness =
            |declared: &Option<Signature>| declared.as_ref().map(|declared| likeness(declared, &symbol.signature));
        let best = overloads.iter().map(|(_, declared)| likeness(declared)).max();
        overloads.iter().filter(|(_, declared)| Some(likeness(declared)) == best).map(|(each, _)| *each).eq([method])
    };
    symbols.into_iter().filter(is_its_own).map(|symbol| symbol.bytes).reduce(u64::saturating_add)
}

fn declared_signature(db: &dyn Db, method: MethodId) -> Option<Signature> {
    let declaration = method.declaration(db).filter(|declaration| declaration.is_written)?;
    let text =
        declaration.name.file.text(db).get(declaration.name.span.end as usize..declaration.whole.span.end as usize)?;
    Some(Signature::parse(&text[text.find('(')?..]))
}

/// Types are not resolved here, so an overload is told by its arity, its `const` and the words of its parameters.
fn likeness(declared: &Signature, compiled: &Signature) -> (bool, bool, usize) {
    let shared = declared.parameters.iter().zip(&compiled.parameters).map(|(declared, compiled)| {
        // `std::string` is compiled as `std::basic_string<char, ...>`.
        let outermost = compiled.split('<').next().unwrap_or(compiled);
        let is_in_type = |word: &&str| identifiers(outermost).any(|each| each.trim_start_matches("basic_") == *word);
        let has_same_signs =
            ['*', '&'].iter().all(|&sign| declared.matches(sign).count() == compiled.matches(sign).count());
        2 * identifiers(declared).filter(is_in_type).count() + usize::from(has_same_signs)
    });
    (declared.parameters.len() == compiled.parameters.len(), declared.is_const == compiled.is_const, shared.sum())
}
