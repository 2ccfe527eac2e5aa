//! Statements: branches, loops, and the calls of functions, macros and CMake's own commands.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::expansion::{sections, values_of};
use super::syntax::{self, Block, Command, Statement};
use super::{CMake, GLOBAL, MAX_DEPTH};
use crate::paths;
use crate::scopes::{Evaluator, Flow};
use crate::site::source_path;
use crate::value::{self, EXTERNAL_TEXT, UNKNOWN_TEXT};

const MAX_ROUNDS: usize = 2000;
/// How often a command may be running at once where it is not known whether it recurs.
const MAX_UNDECIDED_RECURSION: usize = 3;

#[derive(Default)]
pub struct Definition {
    is_macro: bool,
    parameters: Vec<String>,
    body: Block,
    file: String,
    /// Those of the macro that it was defined in.
    captured: Option<Rc<FxHashMap<String, String>>>,
}

/// Outside the definitions of commands.
pub fn has_call(block: &Block, name: &str) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Call(command) => &*command.name == name,
        Statement::If(branches) => branches.iter().any(|(_, body)| has_call(body, name)),
        Statement::Compound(..) => false,
    })
}

impl CMake<'_, '_> {
    pub(super) fn run_block(&mut self, block: &Block) -> Flow {
        if self.depth >= MAX_DEPTH {
            self.doubt_project("it is nested too deeply");
            return Flow::NEXT;
        }
        self.depth += 1;
        let flow = self.in_sequence(block.iter(), |this, statement| match statement {
            Statement::Call(command) => this.run_command(command),
            Statement::If(branches) => this.run_branches(branches),
            Statement::Compound(head, body) => this.run_compound(head, body),
        });
        self.depth -= 1;
        flow
    }

    fn run_branches(&mut self, branches: &[(Command, Block)]) -> Flow {
        let holds = |this: &mut Self, head: &Command| {
            if &*head.name == "else" { Some(true) } else { this.holds(&head.arguments) }
        };
        self.in_branches(branches, holds, Self::run_block)
    }

    fn run_compound(&mut self, head: &Command, body: &Block) -> Flow {
        if &*head.name == "while" {
            return self.run_while(head, body);
        }
        let arguments = self.expand_all(&head.arguments);
        match (&*head.name, &arguments[..]) {
            ("foreach", [variable, rest @ ..]) => self.run_foreach(variable, rest, body),
            ("function" | "macro", [name, parameters @ ..]) => {
                let definition = Definition {
                    is_macro: &*head.name == "macro",
                    parameters: parameters.to_vec(),
                    body: body.clone(),
                    file: self.files.last().cloned().unwrap_or_default(),
                    captured: self.macro_arguments.clone(),
                };
                self.define(name.to_ascii_lowercase(), definition);
                Flow::NEXT
            }
            ("block", _) => {
                self.variables.enter();
                let flow = self.run_block(body);
                self.propagate(&arguments);
                self.variables.leave();
                flow
            }
            _ => Flow::NEXT,
        }
    }

    /// One file may define a command in each branch of a condition.
    fn define(&mut self, name: String, definition: Definition) {
        let is_conditional = self.variables.is_conditional();
        let known = self.definitions.entry(name.clone()).or_default();
        let is_other_branch = |old: &Rc<Definition>| {
            is_conditional && old.file == definition.file && !Block::ptr_eq(&old.body, &definition.body)
        };
        let (mut kept, replaced): (Vec<_>, Vec<_>) = known.drain(..).partition(is_other_branch);
        let replaced = Vec::from_iter(replaced.into_iter().filter(|old| !Block::ptr_eq(&old.body, &definition.body)));
        kept.push(Rc::new(definition));
        *known = kept;
        if !replaced.is_empty() {
            self.definitions.insert(format!("_{name}"), replaced);
        }
    }

    fn propagate(&mut self, arguments: &[String]) {
        for name in value::items(&values_of(&sections(arguments, &["PROPAGATE"]), "PROPAGATE")) {
            self.set_in_parent(name, &self.get(name));
        }
    }

    fn run_foreach(&mut self, variable: &str, arguments: &[String], body: &Block) -> Flow {
        let items = match arguments.first().map(String::as_str) {
            Some("RANGE") => range(&arguments[1..]),
            Some("IN") if arguments.get(1).is_none_or(|word| word != "ZIP_LISTS") => {
                let of_section = |(keyword, words): (&str, &[String])| match keyword {
                    "LISTS" => value::list(words.iter().map(|name| self.value_of_any(name))),
                    _ => value::list(words),
                };
                value::list(sections(&arguments[1..], &["LISTS", "ITEMS"]).into_iter().map(of_section))
            }
            _ if arguments.iter().any(|word| word == "ZIP_LISTS") => return self.run_zipped(variable, arguments, body),
            _ => value::list(arguments),
        };
        let outer = self.get_or_empty(variable);
        let flow = self.in_loop(value::items(&items), |this, item| {
            this.in_each_way(value::alternatives(item), |this, each| {
                if each.is_empty() || each == EXTERNAL_TEXT {
                    return Flow::NEXT;
                }
                this.set(variable, &each);
                if each == UNKNOWN_TEXT { this.perhaps(|this| this.run_block(body)) } else { this.run_block(body) }
            })
        });
        self.set(variable, &outer);
        flow
    }

    /// The body runs once, with each variable at any item of its list.
    fn run_zipped(&mut self, first: &str, arguments: &[String], body: &Block) -> Flow {
        let sections = sections(arguments, &["IN", "ZIP_LISTS"]);
        let names = Vec::from_iter(std::iter::once(first).chain(sections[0].1.iter().map(String::as_str)));
        for (index, list) in value::items(&values_of(&sections, "ZIP_LISTS")).enumerate() {
            let any_item = value::choice(value::items(&self.value_of_any(list)));
            self.set(&format!("{first}_{index}"), &any_item);
            if let Some(name) = names.get(index) {
                self.set(name, &any_item);
            }
        }
        self.in_loop([()], |this, ()| this.perhaps(|this| this.run_block(body)))
    }

    /// Once the condition is not known, two more rounds run, and what the second still changes may be anything.
    fn run_while(&mut self, head: &Command, body: &Block) -> Flow {
        self.in_loop(0..=MAX_ROUNDS, |this, round| match this.holds(&head.arguments) {
            Some(false) => Flow::BREAK,
            Some(true) if round < MAX_ROUNDS => this.run_block(body),
            _ => {
                let flow = this.perhaps(|this| this.run_block(body));
                this.variables.mark();
                this.run_block(body);
                for ((scope, name), new) in this.variables.rewind() {
                    let old = this.variables.get_in(scope, &name).cloned().unwrap_or_default();
                    if old != new {
                        this.set_in(scope, &name, &value::either(&value::either(&old, &new), value::blur(&new)));
                    }
                }
                Flow { may_return: flow.may_return, ..Flow::BREAK }
            }
        })
    }

    fn run_command(&mut self, command: &Command) -> Flow {
        if self.calls.is_empty() {
            self.site.place.line = command.line;
        }
        if matches!(&*command.name, "message" | "mark_as_advanced" | "cmake_policy") {
            return Flow::NEXT;
        }
        let arguments = self.expand_all(&command.arguments);
        self.call(&command.name, &arguments)
    }

    pub(super) fn call(&mut self, name: &str, arguments: &[String]) -> Flow {
        if let Some(definitions) = self.definitions.get(name).cloned() {
            return self.in_each_way(definitions, |this, definition| this.invoke(&definition, arguments));
        }
        // A command that was overridden stays, with an underscore before its name.
        let name = name.strip_prefix('_').filter(|rest| self.definitions.contains_key(*rest)).unwrap_or(name);
        match name {
            "break" => return Flow::BREAK,
            "continue" => return Flow::CONTINUE,
            "return" => {
                self.propagate(arguments);
                return Flow::RETURN;
            }
            "include_guard" => return self.include_guard(),
            "cmake_language" => return self.cmake_language(arguments),
            "include" => self.include(arguments),
            "add_subdirectory" => self.add_subdirectory(arguments),
            "subdirs" => arguments.chunks(1).for_each(|folder| self.add_subdirectory(folder)),
            _ => {
                let is_known = self.variable_command(name, arguments)
                    || self.target_command(name, arguments)
                    || self.property_command(name, arguments)
                    || self.file_command(name, arguments)
                    || self.installing_command(name, arguments);
                if !is_known {
                    return self.module_command(name, arguments);
                }
            }
        }
        Flow::NEXT
    }

    fn invoke(&mut self, definition: &Rc<Definition>, arguments: &[String]) -> Flow {
        let running = self.calls.iter().filter(|each| Rc::ptr_eq(each, definition)).count();
        let is_exact = arguments.iter().all(|each| value::is_exact(each));
        if running >= MAX_UNDECIDED_RECURSION && !is_exact {
            return Flow::NEXT;
        }
        let numbered =
            arguments.iter().enumerate().take(12).map(|(index, each)| (format!("ARGV{index}"), each.clone()));
        let mut bound =
            Vec::from_iter(definition.parameters.iter().cloned().zip(arguments.iter().cloned()).chain(numbered));
        let count = arguments.len().to_string();
        bound.push(("ARGC".into(), if is_exact { count } else { value::choice([&*count, EXTERNAL_TEXT]) }));
        bound.push(("ARGV".into(), value::list(arguments)));
        bound.push(("ARGN".into(), value::list(arguments.iter().skip(definition.parameters.len()))));

        self.calls.push(definition.clone());
        let outer_arguments = std::mem::replace(&mut self.macro_arguments, definition.captured.clone());
        let flow = if definition.is_macro {
            let captured = definition.captured.as_deref().cloned().unwrap_or_default();
            self.macro_arguments = Some(Rc::new(bound.into_iter().chain(captured).collect()));
            self.run_block(&definition.body)
        } else {
            self.variables.enter();
            bound.iter().for_each(|(name, text)| self.set(name, text));
            self.set("CMAKE_CURRENT_FUNCTION_LIST_DIR", &source_path(paths::parent(&definition.file)));
            self.run_block(&definition.body);
            self.variables.leave();
            Flow::NEXT
        };
        self.macro_arguments = outer_arguments;
        self.calls.pop();
        flow
    }

    fn include_guard(&mut self) -> Flow {
        let key = format!("<guard>{}", self.files.last().map_or("", String::as_str));
        if self.variables.get(&key).is_some_and(|seen| &**seen == "1") {
            return Flow::RETURN;
        }
        self.set_in(GLOBAL, &key, "1");
        Flow::NEXT
    }

    fn cmake_language(&mut self, arguments: &[String]) -> Flow {
        let call = arguments.iter().position(|word| word == "CALL").map(|at| &arguments[at + 1..]);
        match (call, arguments) {
            (_, [mode, _, code @ ..]) if mode == "EVAL" => self.run_code(&code.join(" ")),
            (Some([names, rest @ ..]), _) if self.depth < MAX_DEPTH => {
                self.depth += 1;
                let names = value::alternatives(&names.to_ascii_lowercase());
                let flow = self.in_each_way(names, |this, name| this.call(&name, rest));
                self.depth -= 1;
                flow
            }
            _ => Flow::NEXT,
        }
    }

    pub(super) fn run_code(&mut self, code: &str) -> Flow {
        if !self.spend(20 + code.len() / 2) {
            return Flow::NEXT;
        }
        let line = self.site.place.line;
        // As in a call, what it declares has the line of the command that runs it.
        self.calls.push(Rc::default());
        let mut script = syntax::parse(code);
        // A part that comes from outside may stand where a command should.
        script.is_whole |= code.contains(value::EXTERNAL) && !code.contains("include");
        self.run_script(&script);
        self.calls.pop();
        self.site.place.line = line;
        Flow::NEXT
    }
}

fn range(bounds: &[String]) -> String {
    let numbers: Option<Vec<usize>> = bounds.iter().map(|bound| bound.parse().ok()).collect();
    let (start, end, step) = match numbers.as_deref() {
        Some(&[end]) => (0, end, 1),
        Some(&[start, end]) => (start, end, 1),
        Some(&[start, end, step]) => (start, end, step.max(1)),
        _ => return UNKNOWN_TEXT.to_owned(),
    };
    if end.saturating_sub(start) / step > MAX_ROUNDS {
        return UNKNOWN_TEXT.to_owned();
    }
    value::list((start..=end).step_by(step).map(|number| number.to_string()))
}
