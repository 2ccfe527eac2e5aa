//! The types that several have in common: above them, below them, and by numeric promotion.

use devirt_model::ClassId;
use smallvec::SmallVec;

use super::Typer;
use crate::lookup::header::header;
use crate::lookup::supertypes::{as_supertype, concrete_bounds, upper_bound};
use crate::types::{Primitive, Type, Types};

impl Typer<'_> {
    pub(super) fn least_upper_bound(&mut self, types: &[Type]) -> Type {
        self.join(types, 0)
    }

    fn join(&mut self, types: &[Type], depth: u8) -> Type {
        let mut distinct = SmallVec::<[Type; 4]>::new();
        for &each in types.iter().filter(|&&each| each != Type::Null) {
            let each = if let Type::Primitive(primitive) = each { self.boxed(primitive) } else { each };
            if !distinct.contains(&each) {
                distinct.push(each);
            }
        }
        match *distinct {
            [] => return Type::Null,
            [only] => return only,
            _ if distinct.iter().any(|each| each.is_unresolved()) => return Type::Unknown,
            _ => {}
        }
        if let Some(greatest) =
            distinct.iter().copied().find(|&above| distinct.iter().all(|&each| self.is_surely_below(each, above)))
        {
            return greatest;
        }
        if let Some(elements) =
            distinct.iter().map(|each| each.element().filter(|it| !it.is_primitive())).collect::<Option<Vec<_>>>()
        {
            return self.join(&elements, depth).array();
        }
        let bounds = Vec::from_iter(distinct.iter().map(|&each| concrete_bounds(self.db, each)));
        if bounds
            .iter()
            .flatten()
            .any(|each| each.is_unresolved() || each.class().is_some_and(|it| !header(self.db, it).is_complete))
        {
            return Type::Unknown;
        }
        let parts = Vec::from_iter(
            self.nearest_shared_classes(&distinct).into_iter().map(|class| self.join_as(&distinct, class, depth)),
        );
        match *parts {
            [] => self.core.object,
            [only] => only,
            _ => Type::Intersection(Types::new(&parts)),
        }
    }

    /// A class comes before the interfaces.
    fn nearest_shared_classes(&self, types: &[Type]) -> Vec<ClassId> {
        let db = self.db;
        let first = concrete_bounds(db, types[0]).into_iter().filter_map(Type::class);
        let above_first = first.flat_map(|class| header(db, class).supertypes.iter().filter_map(|each| each.class()));
        let mut nearest = Vec::<ClassId>::new();
        for class in above_first.filter(|&class| types[1..].iter().all(|&each| as_supertype(db, each, class).is_some()))
        {
            if nearest.iter().all(|&kept| header(db, kept).supertype(class).is_none()) {
                nearest.retain(|&kept| header(db, class).supertype(kept).is_none());
                nearest.push(class);
            }
        }
        nearest.sort_by_key(|&class| header(db, class).is_interface());
        nearest
    }

    fn join_as(&mut self, types: &[Type], class: ClassId, depth: u8) -> Type {
        const MAX_DEPTH: u8 = 2;
        let all =
            Vec::from_iter(types.iter().filter_map(|&each| as_supertype(self.db, each, class)).map(Type::arguments));
        let count = all.iter().map(|arguments| arguments.len()).min().unwrap_or(0);
        let argument = |position: usize| {
            let column = Vec::from_iter(all.iter().map(|arguments| arguments[position]));
            if column.iter().all(|&each| each == column[0]) {
                return column[0];
            }
            let upper =
                |&each: &Type| if each.is_wildcard() { upper_bound(self.db, each).unwrap_or_default() } else { each };
            let upper = Vec::from_iter(column.iter().map(upper));
            if depth < MAX_DEPTH { Type::Extends(self.join(&upper, depth + 1).alone()) } else { Type::ANY }
        };
        Type::Class(class, (0..count).map(argument).collect())
    }

    pub(super) fn greatest_lower_bound(&mut self, types: &[Type]) -> Type {
        let mut least = SmallVec::<[Type; 2]>::new();
        for &each in types {
            if each == Type::Unknown {
                return each;
            }
            let is_implied = |typer: &mut Self, below: Type, above: Type| {
                let is_subclass = matches!((below, above), (Type::Class(one, _), Type::Class(other, _))
                    if one != other && header(typer.db, one).supertype(other).is_some());
                is_subclass || typer.is_surely_below(below, above)
            };
            if !least.iter().any(|&kept| is_implied(self, kept, each)) {
                least.retain(|kept| !is_implied(self, each, *kept));
                least.push(each);
            }
        }
        least.sort_by_key(|each| each.class().is_some_and(|class| header(self.db, class).is_interface()));
        match *least {
            [] => self.core.object,
            [only] => only,
            _ => Type::Intersection(Types::new(&least)),
        }
    }

    /// Without a guess or an unchecked conversion, and without adding bounds.
    pub(super) fn is_surely_below(&mut self, below: Type, above: Type) -> bool {
        let (mark, inference) = (self.inference.mark(), &mut self.inference);
        let before = (std::mem::take(&mut inference.has_guessed), std::mem::take(&mut inference.is_unchecked));
        let holds = self.is_subtype(below, above) && !self.inference.has_guessed && !self.inference.is_unchecked;
        (self.inference.has_guessed, self.inference.is_unchecked) = before;
        self.inference.undo(mark);
        holds
    }

    /// The type of arithmetic on these operands.
    pub(super) fn promoted(&self, operands: &[Type]) -> Type {
        let widest = operands
            .iter()
            .map(|&each| self.unboxed(each))
            .try_fold(Primitive::Int, |widest, each| Some(widest.max(each?)));
        widest.map_or(Type::Unknown, Type::Primitive)
    }
}
