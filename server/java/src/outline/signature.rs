//! Reads the generic signatures and the descriptors of class files, as section 4.7.9.1 of the JVM specification has them.

use devirt_model::Name;

use super::{TypeName, TypeParameter};
use crate::types::Primitive;
use crate::types::list::List;

const MAX_NESTING: usize = 300;

pub struct SignatureReader<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> SignatureReader<'a> {
    pub fn new(signature: &'a str) -> Self {
        Self { rest: signature, depth: 0 }
    }

    /// `<T:Ljava/lang/Object;>`, or nothing.
    pub fn type_parameters(&mut self) -> List<TypeParameter> {
        let mut parameters = Vec::new();
        if self.eat('<') {
            while !self.rest.is_empty() && !self.eat('>') {
                let name = Name::new(self.until(&[':']));
                let mut bounds = Vec::new();
                while self.eat(':') {
                    bounds.extend((!self.rest.starts_with(':')).then(|| self.one_type()).flatten());
                }
                parameters.push(TypeParameter { name, bounds: List::new(&bounds) });
            }
        }
        List::new(&parameters)
    }

    /// `(IJ)`
    pub fn parameters(&mut self) -> List<TypeName> {
        self.eat('(');
        let parameters = self.types();
        self.eat(')');
        parameters
    }

    pub fn types(&mut self) -> List<TypeName> {
        std::iter::from_fn(|| self.one_type()).collect()
    }

    pub fn one_type(&mut self) -> Option<TypeName> {
        let letter = self.rest.bytes().next().filter(|letter| letter.is_ascii() && !b")>^".contains(letter))?;
        self.rest = if self.depth < MAX_NESTING { &self.rest[1..] } else { "" };
        self.depth += 1;
        let read = match letter {
            b'L' => self.class(),
            b'T' => {
                let variable = TypeName::Simple(Name::new(self.until(&[';'])), List::EMPTY);
                self.eat(';');
                variable
            }
            b'[' => self.one_type().unwrap_or_default().array(1),
            b'*' => TypeName::Extends(List::EMPTY),
            b'+' => TypeName::Extends(self.one_type().unwrap_or_default().alone()),
            b'-' => TypeName::Super(self.one_type().unwrap_or_default().alone()),
            b'V' => TypeName::Void,
            _ => Primitive::ALL
                .iter()
                .find(|each| each.2 == letter)
                .map_or(TypeName::Unknown, |each| TypeName::Primitive(each.0)),
        };
        self.depth -= 1;
        Some(read)
    }

    /// `java/util/Outer<TT;>.Inner<TU;>;`
    fn class(&mut self) -> TypeName {
        let (mut name, mut arguments) = (Name::new(self.until(&['<', '.', ';'])), List::EMPTY);
        loop {
            if self.eat('<') {
                arguments = self.types().into_iter().chain(arguments).collect();
                self.eat('>');
            }
            if !self.eat('.') {
                self.eat(';');
                return TypeName::Binary(name, arguments);
            }
            name = Name::new(&format!("{name}${}", self.until(&['<', '.', ';'])));
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, marks: &[char]) -> &'a str {
        let (before, rest) = self.rest.split_at(self.rest.find(marks).unwrap_or(self.rest.len()));
        self.rest = rest;
        before
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_inner_class_has_its_own_arguments_before_those_of_the_outer() {
        let mut reader = SignatureReader::new("<T::La/B;:La/C;>([ILa/Outer<TT;>.Inner<*>;)V^La/Fault;");
        let variable = TypeName::Simple(Name::new("T"), List::EMPTY);
        let inner =
            TypeName::Binary(Name::new("a/Outer$Inner"), List::new(&[TypeName::Extends(List::EMPTY), variable]));
        assert_eq!(*reader.type_parameters()[0].bounds, [TypeName::binary("a/B"), TypeName::binary("a/C")]);
        assert_eq!(*reader.parameters(), [TypeName::Primitive(Primitive::Int).array(1), inner]);
        assert_eq!(reader.one_type(), Some(TypeName::Void));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_signature_gives_no_more_than_it_holds(text in "[<>:;.()LTI*+\\[^é]{0,30}") {
            let mut reader = SignatureReader::new(&text);
            let count = reader.type_parameters().len() + reader.parameters().len() + reader.types().len();
            prop_assert!(count <= text.len());
        }
    }
}
