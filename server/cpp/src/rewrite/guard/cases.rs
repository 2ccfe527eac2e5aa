//! Whether a call through a subclass is sure to compile, and to mean what the virtual call does.

use devirt_cpp_syntax::ast::{Flags, Layer};
use devirt_model::{Access, ClassId, MethodId, Refusal};

use crate::body::CallShape;
use crate::item::FunctionRef;
use crate::model::identity::{class_of, function_of};
use crate::model::linking::definitions;
use crate::resolve::{Context, Found, Resolver, Want};
use crate::rewrite::{is_plain_base, spelling};

pub struct Case {
    /// As it can be written at the call.
    pub class: String,
    /// What makes the call direct: `Circle::`, or nothing where `final` does.
    pub qualifier: String,
}

impl Case {
    pub fn new(
        resolver: &Resolver,
        shape: &CallShape,
        (class_id, body_id): (ClassId, MethodId),
        (context, offset): (&Context, u32),
    ) -> Result<Self, Refusal> {
        let (db, name) = (resolver.db, class_id.get(resolver.db).name);
        let unnameable = || Refusal::from(format!("`{name}` cannot be named where the call is"));
        let (class, body) = class_of(db, class_id).zip(function_of(db, body_id)).ok_or_else(unnameable)?;
        let spelled = spelling(resolver, class, context, offset).ok_or_else(unnameable)?;
        let defined_in = definitions(db, body_id).into_iter().map(|each| each.file(db));
        if defined_in.chain([class.file]).any(|file| !context.file.build(db).can_link_to(file.build(db))) {
            return Err(format!("`{name}` is outside the loaded module that makes the call").into());
        }
        let (called, direct) = (shape.method.syntax(db), body.syntax(db));
        let derives_plainly = |base: Option<_>| base.is_some_and(|base| is_plain_base(resolver, class, base));
        if !derives_plainly(shape.object.class()) || !derives_plainly(body.class(db)) {
            return Err(format!("`{name}` has a virtual, repeated or private base on the way").into());
        }
        if direct.access != Access::Public {
            return Err(format!("`{}` is not public in `{name}`", called.path.name).into());
        }
        let overload_count =
            |function: FunctionRef| Some(resolver.methods_named(function.class(db)?, called.path.name).len());
        let found = resolver.member(class, called.path.name, Want::Anything);
        // `f()` beside `f() const`, or `f(int)` beside `f(int, int)`: a subclass with the same overloads picks the same.
        let has_same_overloads = overload_count(body) == Some(1) || mirrors_overloads(resolver, body, shape.method);
        let is_same_call = body == shape.method
            || has_same_overloads
                && shape.argument_count == called.parameters.len()
                && resolver.signature(body).result == shape.result;
        let is_fit = matches!(found, Found::Functions(all) if all.contains(&body))
            && is_same_call
            && !direct.flags.contains(Flags::RVALUE)
            && !shape.result.is(Layer::RvalueReference);
        if !is_fit {
            return Err(format!("through `{name}` it could get another overload, default argument or type").into());
        }
        let is_final = class_id.get(db).is_final || body_id.get(db).is_final;
        Ok(Self { class: spelled, qualifier: if is_final { String::new() } else { format!("{name}::") } })
    }
}

/// Whether the namesakes of `body` in its class take the same parameters as those of `called` in its own.
fn mirrors_overloads(resolver: &Resolver, body: FunctionRef, called: FunctionRef) -> bool {
    let (db, name) = (resolver.db, called.syntax(resolver.db).path.name);
    let namesakes = |function: FunctionRef| function.class(db).map(|class| resolver.methods_named(class, name));
    let parameters = |function: &FunctionRef| resolver.signature(*function).parameters;
    namesakes(body).zip(namesakes(called)).is_some_and(|(own, inherited)| {
        own.len() == inherited.len()
            && own.iter().all(|each| inherited.iter().any(|other| parameters(each) == parameters(other)))
    })
}
