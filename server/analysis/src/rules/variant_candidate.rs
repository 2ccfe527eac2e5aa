//! A closed C++ hierarchy that holds only data.

use devirt_model::{ClassId, MethodKind};

use super::{Checked, Example, Rule};
use crate::hierarchy::{children, cone};
use crate::wording::{class_text, counted};
use crate::{Finding, Level, Related, doubts, world};

pub(crate) static RULE: Rule = Rule {
    name: "variant-candidate",
    level: Level::Hint,
    is_on_by_default: false,
    summary: "A closed C++ hierarchy holds only data, so a `std::variant` could replace it.",
    explanation: "Its only virtual is the destructor, and all its classes are known. A `std::variant` of them needs \
no heap, no vtable and no `dynamic_cast`, and `std::visit` checks that every case is handled. There is no fix: the \
change reaches every use.",
    example: Example {
        file_name: "events.cpp",
        text: "struct Event { virtual ~Event() = default; };  //? has variant-candidate
struct Click : Event { int x = 0, y = 0; };
struct Key : Event { char code = 0; };
int weight(const Event& event) { return dynamic_cast<const Click*>(&event) ? 2 : 1; }
int main() { return weight(Click{}) + weight(Key{}) - 3; }
",
    },
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    if !checked.language().copies_objects {
        return Vec::new();
    }
    checked.classes.iter().filter_map(|&class| finding(checked, class)).collect()
}

fn finding(checked: &Checked<'_>, root: ClassId) -> Option<Finding> {
    let db = checked.db;
    if !root.get(db).bases.is_empty() || !root.get(db).methods.iter().any(|method| method.is_virtual) {
        return None;
    }
    let holds_only_data = |&id: &ClassId| {
        let class = id.get(db);
        class.methods.iter().all(|method| !method.is_virtual || method.kind == MethodKind::Destructor)
            && class.bases.len() <= 1
            && !class.has_unknown_base
            && !class.is_template
            && !world::is_open(db, id)
            && doubts::about_subclasses(db, id).is_none()
    };
    if !holds_only_data(&root) {
        return None;
    }
    let classes = cone(db, root);
    let leaves: Vec<ClassId> = classes.iter().copied().filter(|&each| children(db, each).classes.is_empty()).collect();
    if leaves.len() < 2 || !classes.iter().all(holds_only_data) || !classes.iter().any(|each| each.get(db).has_fields) {
        return None;
    }
    let location = checked.written(root.declaration(db))?.name;
    let message = format!(
        "{} and its {} hold only data; a `std::variant` would need no vtable or heap",
        class_text(db, root),
        counted(classes.len() - 1, "subclass")
    );
    let related = leaves.into_iter().filter_map(|leaf| {
        let message = format!("{} would be an alternative", class_text(db, leaf));
        Some(Related { location: leaf.declaration(db)?.name, message })
    });
    Some(Finding::new(&RULE, location, root.get(db).qualified_name.to_string(), message).with_related(db, related))
}
