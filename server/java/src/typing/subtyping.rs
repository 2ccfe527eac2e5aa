//! Subtyping and conversions. Asked of types with inference variables, they add the bounds that make them hold.

use super::Typer;
use crate::lookup::header::header;
use crate::lookup::supertypes::{as_supertype, capture, concrete_bounds, lower_bound, upper_bound};
use crate::outline::Flags;
use crate::types::{Primitive, Type};

/// `class A implements Comparable<Comparable<? super A>>` makes some questions endless.
const MAX_DEPTH: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conversion {
    Strict,
    /// With boxing and unboxing.
    Loose,
}

impl Typer<'_> {
    pub(super) fn converts(&mut self, from: Type, to: Type, conversion: Conversion) -> bool {
        match (self.inference.shallow(from), self.inference.shallow(to)) {
            (Type::Void, _) => false,
            (Type::Unknown, _) => self.guess(),
            (Type::Primitive(from), Type::Primitive(to)) => from.widens_to(to),
            (_, Type::Unknown) => self.guess(),
            (Type::Primitive(from), to) => conversion == Conversion::Loose && self.is_subtype(self.boxed(from), to),
            (_, Type::Primitive(_)) if conversion == Conversion::Strict => false,
            (Type::Inferred(index), Type::Primitive(to)) => {
                let known = self.inference.bounds(index).find_map(|bound| self.unboxed(bound));
                known.map_or_else(|| self.is_same(from, self.boxed(to)), |from| from.widens_to(to))
            }
            (from, Type::Primitive(to)) => self.unboxed(from).is_some_and(|from| from.widens_to(to)),
            (from, to) => self.is_subtype(from, to),
        }
    }

    pub(super) fn boxed(&self, primitive: Primitive) -> Type {
        self.core.boxes[primitive as usize]
    }

    /// The primitive that a type is or holds.
    pub(super) fn unboxed(&self, subject: Type) -> Option<Primitive> {
        let of_class = |class| self.core.boxes.iter().position(|&each| each == class).map(|at| Primitive::ALL[at].0);
        match subject {
            Type::Primitive(primitive) => Some(primitive),
            Type::Class(..) => of_class(subject),
            _ => concrete_bounds(self.db, subject).into_iter().find_map(of_class),
        }
    }

    fn guess(&mut self) -> bool {
        self.inference.has_guessed = true;
        true
    }

    fn within_limits(&mut self, check: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.inference.fuel == 0 || self.inference.depth > MAX_DEPTH {
            return self.guess();
        }
        self.inference.fuel -= 1;
        self.inference.depth += 1;
        let holds = check(self);
        self.inference.depth -= 1;
        holds
    }

    pub(super) fn is_subtype(&mut self, below: Type, above: Type) -> bool {
        let (below, above) = (self.inference.shallow(below), self.inference.shallow(above));
        match (below, above) {
            (Type::Primitive(below), Type::Primitive(above)) => below.widens_to(above),
            (Type::Unknown, Type::Inferred(index)) => self.guess() && self.add_lower_bound(index, below),
            (Type::Inferred(index), Type::Unknown) => self.guess() && self.add_upper_bound(index, above),
            (Type::Primitive(_) | Type::Void, _) | (_, Type::Primitive(_) | Type::Void) => false,
            _ if above == self.core.object || below == Type::Null => true,
            (Type::Unknown, _) => self.spread_unknown(above),
            (_, Type::Unknown) => self.spread_unknown(below),
            _ if below == above => true,
            _ => self.within_limits(|typer| typer.is_proper_subtype(below, above)),
        }
    }

    /// What would have been inferred from an unresolved type is unknown, not `Object`.
    fn spread_unknown(&mut self, subject: Type) -> bool {
        match self.inference.shallow(subject) {
            Type::Inferred(index) if !self.inference.is_grounded(subject) => {
                _ = self.add_upper_bound(index, Type::Unknown)
            }
            subject if subject.has_inferred() => {
                subject.parts().into_iter().for_each(|part| _ = self.spread_unknown(part))
            }
            _ => {}
        }
        self.guess()
    }

    fn is_proper_subtype(&mut self, below: Type, above: Type) -> bool {
        match (below, above) {
            (Type::Inferred(low), Type::Inferred(high)) => {
                self.add_upper_bound(low, above) && self.add_lower_bound(high, below)
            }
            (Type::Inferred(index), _) => self.add_upper_bound(index, above),
            (_, Type::Inferred(index)) => self.add_lower_bound(index, below),
            (_, Type::Intersection(parts)) => parts.into_iter().all(|part| self.is_subtype(below, part)),
            (_, Type::Captured(..)) if self.is_below_capture(below, above) => true,
            (Type::Intersection(parts), _) => {
                parts.into_iter().any(|part| self.attempt(|typer| typer.is_subtype(part, above)))
            }
            (Type::Variable(_) | Type::Captured(..) | Type::Extends(_) | Type::Super(_), _) => {
                upper_bound(self.db, below).is_some_and(|bound| self.is_subtype(bound, above))
            }
            (Type::Array(below), Type::Array(above)) => match (below[0], above[0]) {
                (Type::Primitive(below), Type::Primitive(above)) => below == above,
                (below, above) => self.is_subtype(below, above),
            },
            (Type::Array(_), _) => above == self.core.cloneable || above == self.core.serializable,
            (Type::Missing(_), Type::Missing(_)) => self.guess(),
            (Type::Missing(_), Type::Class(class, _)) => {
                !header(self.db, class).flags.contains(Flags::FINAL) && self.spread_unknown(above)
            }
            (Type::Class(class, _), Type::Missing(_)) => !header(self.db, class).is_complete && self.guess(),
            (Type::Class(own, _), Type::Class(class, wanted)) => {
                let below = if wanted.is_empty() { Type::raw(own) } else { capture(below) };
                let Some(supertype) = as_supertype(self.db, below, class) else {
                    return !header(self.db, own).is_complete && self.spread_unknown(above);
                };
                let given = supertype.arguments();
                self.inference.is_unchecked |= given.is_empty() && wanted.iter().any(|&each| each != Type::ANY);
                given.into_iter().zip(wanted).all(|(given, wanted)| self.contains(wanted, given))
            }
            _ => false,
        }
    }

    fn is_below_capture(&mut self, below: Type, captured: Type) -> bool {
        self.attempt(|typer| typer.is_same(below, captured))
            || lower_bound(captured).is_some_and(|lower| self.attempt(|typer| typer.is_subtype(below, lower)))
    }

    fn contains(&mut self, wanted: Type, given: Type) -> bool {
        match wanted {
            Type::Extends(bound) => bound.first().is_none_or(|&bound| match given {
                Type::Extends(_) | Type::Super(_) => {
                    self.is_subtype(upper_bound(self.db, given).unwrap_or_default(), bound)
                }
                _ => self.is_subtype(given, bound),
            }),
            Type::Super(bound) => match given {
                Type::Extends(_) => false,
                // javac compares with the wildcard's own bound, which keeps captures out of what it infers.
                _ => self.is_subtype(bound[0], lower_bound(given).unwrap_or(given)),
            },
            _ => self.is_same(given, wanted),
        }
    }

    pub(super) fn is_same(&mut self, one: Type, other: Type) -> bool {
        let (one, other) = (self.inference.shallow(one), self.inference.shallow(other));
        let is_alike = match (one, other) {
            _ if one == other => return true,
            (Type::Inferred(_), rest) | (rest, Type::Inferred(_)) if rest.is_wildcard() || rest.is_primitive() => {
                return false;
            }
            // The younger variable gives way, which keeps chains short.
            (Type::Inferred(first), Type::Inferred(second)) => {
                return self.within_limits(|typer| typer.bind(first.max(second), Type::Inferred(first.min(second))));
            }
            (Type::Inferred(index), value) | (value, Type::Inferred(index)) => {
                return self.within_limits(|typer| typer.bind(index, value));
            }
            (Type::Unknown, rest) | (rest, Type::Unknown) => return self.spread_unknown(rest),
            (Type::Missing(_), Type::Missing(_)) => return self.guess(),
            (Type::Class(one, _), Type::Class(other, _)) => one == other,
            (Type::Captured(one, _, first), Type::Captured(other, _, second)) => (one, first) == (other, second),
            (Type::Extends(first), Type::Extends(second)) if first.is_empty() || second.is_empty() => {
                return first.into_iter().chain(second).all(|bound| self.is_same(bound, self.core.object));
            }
            _ => std::mem::discriminant(&one) == std::mem::discriminant(&other) && !one.parts().is_empty(),
        };
        is_alike
            && one.parts().is_empty() == other.parts().is_empty()
            && self.within_limits(|typer| {
                one.parts().into_iter().zip(other.parts()).all(|(one, other)| typer.is_same(one, other))
            })
    }
}
