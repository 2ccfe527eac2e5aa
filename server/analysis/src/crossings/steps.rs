//! One step of the search from a crossing: the values that a value leads to, and the classes that it stands for.
//!
//! The search stops at whatever is declared as a class that carries nothing, which stands for itself and all below it.
//! Where the trail is lost, any class may arrive. Searches share their steps, and most edits of a body change none.

use devirt_model::{
    Body, BodyId, Callee, CarrierKind, ClassId, Db, File, Insertion, Language, Owner, Value, VariableId,
};

use super::Subject;
use super::edges::{Found, accessors, aliases, callees, callers};
use crate::hierarchy::{derives, is_top};

#[derive(Default, PartialEq, Eq)]
pub(super) struct Steps {
    pub(super) next: Vec<Next>,
    pub(super) reached: Vec<Subject>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Next {
    pub(super) node: NodeId,
    /// The test that it is in, or that the way to it passes through.
    pub(super) test: Option<File>,
}

impl Steps {
    /// From the crossing itself.
    pub(super) fn first(db: &dyn Db, language: Language, body: Option<BodyId>, value: Value, asked: Question) -> Self {
        let mut visitor = Visitor { db, language, steps: Self::default() };
        match body {
            Some(body) => visitor.follow(asked, body, value, Bound::NONE),
            None => visitor.visit_constant(value, Bound::NONE),
        }
        visitor.steps
    }

    /// From a value that is not looked at.
    pub(super) fn lost(db: &dyn Db, language: Language, id: NodeId) -> Self {
        let mut visitor = Visitor { db, language, steps: Self::default() };
        visitor.lose(id.node(db).bound);
        visitor.steps
    }
}

#[salsa::tracked]
pub(super) fn steps(db: &dyn Db, id: NodeId) -> Steps {
    let node = id.node(db);
    let mut visitor = Visitor { db, language: node.body.file(db).language(db), steps: Steps::default() };
    match node.question {
        Question::Origins => visitor.visit(node),
        Question::Contents => visitor.visit_contents(node),
        Question::Uses => visitor.visit_uses(node),
    }
    visitor.steps.next.shrink_to_fit();
    visitor.steps.reached.shrink_to_fit();
    visitor.steps
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX)]
pub(super) struct NodeId {
    #[returns(copy)]
    node: Node,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    question: Question,
    body: BodyId,
    value: Value,
    bound: Bound,
}

/// What is known of a value from the way to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bound {
    /// The class of a carrier that it is declared as.
    carrier: Option<ClassId>,
    /// It was reached as a part of a container. If it is a carrier, only what it holds crosses.
    is_part: bool,
}

impl Bound {
    const NONE: Self = Self { carrier: None, is_part: false };
    const PART: Self = Self { carrier: None, is_part: true };

    fn is_unpacked(self) -> bool {
        self.is_part && self.carrier.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// Where does it come from?
    Origins,
    /// What is put into it, wherever it goes?
    Contents,
    /// As which classes is it taken, wherever it goes?
    Uses,
}

struct Visitor<'db> {
    db: &'db dyn Db,
    language: Language,
    steps: Steps,
}

impl Visitor<'_> {
    fn visit(&mut self, node: Node) {
        let facts = node.body.get(self.db);
        match node.value {
            Value::This => match facts.owner {
                Owner::Method(method) => self.visit_constant(Value::Within(method.class), node.bound),
                _ => self.lose(node.bound),
            },
            Value::Local(index) => self.visit_local(node, facts, index),
            Value::Variable(variable) => self.visit_variable(node, variable),
            Value::Result(index) => self.visit_result(node, facts, index),
            Value::Carrier(index) => {
                let Some(carrier) = facts.carriers.get(index as usize) else { return self.lose(node.bound) };
                let bound = if carrier.kind == CarrierKind::Class { Bound::NONE } else { Bound::PART };
                carrier.parts.iter().for_each(|&part| self.follow(Question::Origins, node.body, part, bound));
                self.follow(Question::Contents, node.body, node.value, Bound::NONE);
            }
            value => self.visit_constant(value, node.bound),
        }
    }

    fn visit_constant(&mut self, value: Value, bound: Bound) {
        match value {
            Value::Null => {}
            Value::Exact(class) | Value::Type(class) if class.is_library(self.db) || is_top(self.db, class) => {}
            Value::Exact(class) if self.excludes(bound, class) => {}
            Value::Exact(_) if bound.is_unpacked() => self.lose(bound),
            Value::Exact(class) | Value::Type(class) => self.reach(Subject::Class(class)),
            Value::Within(class) if self.stops_at(Some(class), bound) => {}
            Value::Within(class) => self.lose(self.narrowed(bound, Some(class))),
            _ => self.lose(bound),
        }
    }

    fn visit_local(&mut self, node: Node, facts: &Body, index: u32) {
        let Some(local) = facts.locals.get(index as usize) else { return self.lose(node.bound) };
        let is_made_here = local.parameter.is_none()
            && !local.sources.is_empty()
            && local.sources.iter().all(|source| matches!(source, Value::Exact(_) | Value::Null));
        if !is_made_here && self.stops_at(local.declared, node.bound) {
            return;
        }
        let bound = self.enter(node, local.declared);
        local.sources.iter().for_each(|&source| self.follow(Question::Origins, node.body, source, bound));
        let Some(position) = local.parameter else {
            return self.lose_unless(!local.sources.is_empty(), bound);
        };
        let Found { known, is_whole } = callers(self.db, node.body);
        self.lose_unless(*is_whole, bound);
        for call in known {
            let argument = call.get(self.db).arguments.get(position as usize).copied().unwrap_or_default();
            self.follow(Question::Origins, call.body, argument, bound);
        }
    }

    fn visit_variable(&mut self, node: Node, variable: VariableId) {
        let db = self.db;
        let declared = variable.file.semantics(db).variable(db, variable).declared;
        if self.stops_at(declared, node.bound) {
            return;
        }
        let bound = self.enter(node, declared);
        let Found { known, is_whole } = accessors(db, variable);
        self.lose_unless(is_whole, bound);
        for body in known {
            for store in body.get(db).stores.iter().filter(|store| store.variable == variable) {
                self.follow(Question::Origins, body, store.value, bound);
            }
            if self.may_be_filled(declared) {
                self.follow(Question::Contents, body, node.value, Bound::NONE);
            }
        }
    }

    fn visit_result(&mut self, node: Node, facts: &Body, index: u32) {
        let Some(call) = facts.calls.get(index as usize) else { return self.lose(node.bound) };
        if self.stops_at(call.result, node.bound) {
            return;
        }
        let bound = self.enter(node, call.result);
        let Found { known, is_whole } = callees(self.db, call);
        self.lose_unless(is_whole, bound);
        for body in known {
            body.get(self.db).returns.iter().for_each(|&value| self.follow(Question::Origins, body, value, bound));
        }
    }

    fn visit_contents(&mut self, Node { body, value, .. }: Node) {
        for insertion in body.get(self.db).insertions.iter().filter(|insertion| insertion.container == value) {
            self.follow(Question::Origins, body, insertion.content, Bound::PART);
        }
        for alias in aliases(self.db, body, value) {
            if self.may_be_filled(alias.declared) {
                self.follow(Question::Contents, alias.body, alias.value, Bound::NONE);
            }
        }
    }

    fn visit_uses(&mut self, Node { body, value, .. }: Node) {
        let (db, facts) = (self.db, body.get(self.db));
        let is_own = |class: &ClassId| !class.is_library(db) && !is_top(db, *class);
        for call in facts.calls.iter().filter(|call| call.receiver == value) {
            if let Callee::Virtual(callee) = &call.callee {
                callee.receivers.iter().copied().filter(is_own).for_each(|class| self.reach(Subject::Class(class)));
            }
        }
        for Insertion { container, .. } in facts.insertions.iter().filter(|insertion| insertion.content == value) {
            let users = if let Value::Variable(field) = *container { accessors(db, field).known } else { vec![body] };
            users.into_iter().for_each(|user| self.follow(Question::Uses, user, *container, Bound::NONE));
        }
        for alias in aliases(db, body, value) {
            match alias.declared.filter(|&class| !is_top(db, class) && !class.semantics(db).can_carry(db, class)) {
                Some(class) if is_own(&class) => self.reach(Subject::Class(class)),
                Some(_) => {}
                None => self.follow(Question::Uses, alias.body, alias.value, Bound::NONE),
            }
        }
    }

    /// Whether a declared class tells all that is needed of a value. If so, that is noted.
    fn stops_at(&mut self, declared: Option<ClassId>, bound: Bound) -> bool {
        let Some(class) = declared.filter(|&class| !is_top(self.db, class)) else { return false };
        let can_carry = class.semantics(self.db).can_carry(self.db, class);
        if can_carry {
            return false;
        }
        if let Some(carrier) = self.final_carrier(bound) {
            return !derives(self.db, carrier, class);
        }
        if bound.is_unpacked() {
            self.lose(bound);
        } else if !(class.is_library(self.db) && class.get(self.db).is_final) {
            self.reach(Subject::Cone(class));
        }
        true
    }

    /// What is taken as a `Class` cannot be an object of another class, whatever shares a variable with it.
    fn excludes(&self, bound: Bound, class: ClassId) -> bool {
        self.final_carrier(bound).is_some_and(|carrier| carrier != class)
    }

    fn final_carrier(&self, bound: Bound) -> Option<ClassId> {
        bound.carrier.filter(|carrier| carrier.get(self.db).is_final)
    }

    /// Starts on a value that is declared as a carrier, or as no class, and gives its bound.
    fn enter(&mut self, node: Node, declared: Option<ClassId>) -> Bound {
        if self.may_be_filled(declared) {
            self.follow(Question::Contents, node.body, node.value, Bound::NONE);
        }
        self.narrowed(node.bound, declared)
    }

    fn narrowed(&self, bound: Bound, declared: Option<ClassId>) -> Bound {
        let declared = declared.filter(|&class| !is_top(self.db, class));
        Bound { carrier: self.final_carrier(bound).or(declared).or(bound.carrier), ..bound }
    }

    /// An array is declared as no class.
    fn may_be_filled(&self, declared: Option<ClassId>) -> bool {
        let db = self.db;
        declared.is_none_or(|class| {
            !is_top(db, class) && !class.get(db).is_final && class.semantics(db).can_carry(db, class)
        })
    }

    fn follow(&mut self, question: Question, body: BodyId, value: Value, bound: Bound) {
        let test = Some(body.file(self.db)).filter(|&file| file.is_test(self.db));
        self.steps.next.push(Next { node: NodeId::new(self.db, Node { question, body, value, bound }), test });
    }

    fn lose_unless(&mut self, is_whole: bool, bound: Bound) {
        if !is_whole {
            self.lose(bound);
        }
    }

    fn lose(&mut self, bound: Bound) {
        if let Some(class) = bound.carrier.filter(|_| !bound.is_part) {
            self.reach(Subject::Cone(class));
        }
        self.reach(Subject::AnyClass(self.language));
    }

    fn reach(&mut self, subject: Subject) {
        self.steps.reached.push(subject);
    }
}
