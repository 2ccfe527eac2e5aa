//! Where braces do not balance, indentation tells which one is missing or too many.

/// What the repair needs to know of a token.
#[derive(Clone, Copy)]
pub struct Laid {
    pub role: BraceRole,
    /// Of its line. `None` where that says nothing of its block, as for a label or what a macro wrote.
    pub indent: Option<usize>,
    pub starts_line: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BraceRole {
    Opens,
    /// What it holds need not be indented, as in a namespace.
    OpensFlat,
    Closes,
    EndsStatement,
    Other,
}

/// Each has the index of a token, which may be the one after the last. They are in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BraceRepair {
    CloseBefore(usize),
    Drop(usize),
}

pub struct BraceRepairs {
    pub repairs: Vec<BraceRepair>,
    /// The result still disagrees with the indentation, so they may be in the wrong place.
    pub is_guess: bool,
}

/// Its closer is indented as its statement is, or as the line of its opener, or in between.
struct Block {
    statement_indent: usize,
    line_indent: usize,
    is_flat: bool,
}

/// Adds or drops just as many braces as are amiss, at the first places where the indentation disagrees with them.
pub fn repair_braces(tokens: &[Laid]) -> BraceRepairs {
    let excess = |token: &Laid| match token.role {
        BraceRole::Opens | BraceRole::OpensFlat => 1,
        BraceRole::Closes => -1,
        BraceRole::EndsStatement | BraceRole::Other => 0,
    };
    let mut missing: isize = tokens.iter().map(excess).sum();
    let (mut repairs, mut is_guess) = (Vec::new(), false);
    let (mut blocks, mut statement_indent) = (Vec::<Block>::new(), usize::MAX);
    for (at, token) in tokens.iter().enumerate() {
        let shown_indent = token.indent.filter(|_| token.starts_line);
        if let Some(indent) = shown_indent {
            let may_align = excess(token) != 0;
            let has_ended = |block: &Block| !block.is_flat && block.statement_indent >= indent + usize::from(may_align);
            while missing > 0 && blocks.pop_if(|block| has_ended(block)).is_some() {
                repairs.push(BraceRepair::CloseBefore(at));
                missing -= 1;
                statement_indent = usize::MAX;
            }
            is_guess |= blocks.last().is_some_and(has_ended);
        }
        statement_indent = statement_indent.min(token.indent.unwrap_or(usize::MAX));
        match token.role {
            BraceRole::Opens | BraceRole::OpensFlat => {
                let line_indent = token.indent.unwrap_or(statement_indent);
                blocks.push(Block { statement_indent, line_indent, is_flat: token.role == BraceRole::OpensFlat });
            }
            BraceRole::Closes => {
                let is_too_deep = blocks.last().zip(shown_indent).is_some_and(|(block, own)| block.line_indent < own);
                if blocks.is_empty() || is_too_deep && missing < 0 {
                    repairs.push(BraceRepair::Drop(at));
                    missing += 1;
                } else {
                    blocks.pop();
                    is_guess |= is_too_deep;
                }
            }
            BraceRole::EndsStatement => {}
            BraceRole::Other => continue,
        }
        statement_indent = usize::MAX;
    }
    repairs.extend(blocks.iter().map(|_| BraceRepair::CloseBefore(tokens.len())));
    BraceRepairs { repairs, is_guess }
}
