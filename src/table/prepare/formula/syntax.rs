//! A formula's tokens as a tree. The precedence of operators is left to winnow's expression parser.

use super::error_at;
use super::tokens::{Kind, Token, tokens};
use crate::error::Result;
use crate::wording::quoted;
use winnow::combinator::{Infix, Prefix, cut_err, eof, expression, fail, opt, separated, terminated};
use winnow::error::{EmptyError, ErrMode};
use winnow::token::{any, one_of};
use winnow::{ModalResult, Parser};

/// This bounds the depth of recursion.
const MAX_TOKENS: usize = 500;
/// This bounds the memory, since each level holds a column of values.
const MAX_NESTING: usize = 24;

#[derive(Debug)]
pub enum Term {
    Number(f64),
    Text(String),
    Column(String),
    /// A function by its name, or an operator by its sign.
    Call(String, Vec<Node>),
}

#[derive(Debug)]
pub struct Node {
    pub term: Term,
    /// Where it starts, in bytes.
    pub start: usize,
}

impl Node {
    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Self { start: arguments[0].start, term: Term::Call(name.to_owned(), arguments) }
    }

    /// The most values that wait while another is computed.
    fn nesting(&self) -> usize {
        let Term::Call(_, arguments) = &self.term else { return 0 };
        arguments.iter().enumerate().map(|(at, node)| node.nesting() + at.min(1)).max().unwrap_or(0)
    }
}

pub fn parse(formula: &str) -> Result<Node> {
    let tokens = tokens(formula).take(MAX_TOKENS + 1).collect::<Result<Vec<_>>>()?;
    let too_much = |at: usize, excess: String| {
        let message = format!(
            "The formula is too long, or too deeply nested: {excess}. Split it into several columns."
        );
        error_at(formula, at, &message)
    };
    if let Some(token) = tokens.get(MAX_TOKENS) {
        return Err(too_much(
            token.span.start,
            format!("it has more than {MAX_TOKENS} names, values and signs"),
        ));
    }
    if let Some(second) = chained_comparison(&tokens) {
        let message = "This comparison follows another. Join two with “and”, as in 25 <= age and age < 65.";
        return Err(error_at(formula, second.span.start, message));
    }
    let mut rest = &tokens[..];
    let Ok(tree) = terminated(operators, eof).parse_next(&mut rest) else {
        let at = rest.first().map_or(formula.trim_end().len(), |token| token.span.start);
        let read = &tokens[..tokens.len() - rest.len()];
        return Err(error_at(formula, at, &why_stopped(formula, read, rest.first())));
    };
    if tree.nesting() > MAX_NESTING {
        return Err(too_much(0, format!("it has more than {MAX_NESTING} levels")));
    }
    Ok(tree)
}

/// The second sign of `a < b < c`. The parser's `Neither` lets that pass after `and`, as `(… and a < b) < c`.
fn chained_comparison(tokens: &[Token]) -> Option<&Token> {
    let mut outer = Vec::new();
    let mut has_compared = false;
    tokens.iter().find(|token| {
        match token.kind {
            Kind::Sign("(") => outer.push(std::mem::take(&mut has_compared)),
            Kind::Sign(")") => has_compared = outer.pop().unwrap_or(false),
            Kind::Sign("and" | "or" | ",") => has_compared = false,
            Kind::Sign("=" | "!=" | "<" | "<=" | ">" | ">=") => {
                return std::mem::replace(&mut has_compared, true);
            }
            _ => {}
        }
        false
    })
}

fn why_stopped(formula: &str, read: &[Token], next: Option<&Token>) -> String {
    let needs_value = read.last().is_none_or(|last| matches!(last.kind, Kind::Sign(sign) if sign != ")"));
    let Some(next) = next else {
        let lacks = if needs_value { "A column or a number" } else { "A closing bracket" };
        return format!("{lacks} is missing at the end.");
    };
    let found = quoted(&formula[next.span.clone()]);
    match next.kind {
        _ if needs_value => format!("A column or a number is missing before {found}."),
        Kind::Sign(")") => format!("{found} has no opening bracket."),
        Kind::Sign(",") => format!("{found} only separates a function’s values. Write a number as 1234.5."),
        _ => format!(
            "An operator is missing before {found}. A name with spaces goes in square brackets, as in [net pay]."
        ),
    }
}

type Parsed<T> = ModalResult<T, EmptyError>;

fn sign<'a>(wanted: &'static str) -> impl Parser<&'a [Token], Token, ErrMode<EmptyError>> {
    one_of(move |token: Token| token.kind == Kind::Sign(wanted))
}

/// From the loosest binding to the tightest, as in Python: −2^2 is −4.
fn operators(input: &mut &[Token]) -> Parsed<Node> {
    macro_rules! by_sign {
        ($($sign:literal => $fixity:path, $power:literal, $($operand:ident)+;)+) => {
            any.verify_map(|token: Token| match token.kind {
                $(Kind::Sign($sign) => {
                    Some($fixity($power, |_, $($operand),+| Ok(Node::call($sign, vec![$($operand),+]))))
                })+
                _ => None,
            })
        };
    }
    expression(operand)
        .prefix(by_sign! {
            "not" => Prefix, 6, value;
            "-" => Prefix, 14, value;
            "+" => Prefix, 14, value;
        })
        .infix(by_sign! {
            "or" => Infix::Left, 2, left right;
            "and" => Infix::Left, 4, left right;
            "=" => Infix::Neither, 8, left right;
            "!=" => Infix::Neither, 8, left right;
            "<" => Infix::Neither, 8, left right;
            "<=" => Infix::Neither, 8, left right;
            ">" => Infix::Neither, 8, left right;
            ">=" => Infix::Neither, 8, left right;
            "+" => Infix::Left, 10, left right;
            "-" => Infix::Left, 10, left right;
            "*" => Infix::Left, 12, left right;
            "/" => Infix::Left, 12, left right;
            "^" => Infix::Right, 16, left right;
        })
        .parse_next(input)
}

fn operand(input: &mut &[Token]) -> Parsed<Node> {
    if opt(sign("(")).parse_next(input)?.is_some() {
        return cut_err(terminated(operators, sign(")"))).parse_next(input);
    }
    let Token { kind, span } = any.parse_next(input)?;
    let term = match kind {
        Kind::Number(value) => Term::Number(value),
        Kind::Text(text) => Term::Text(text),
        Kind::Column(name) => Term::Column(name),
        Kind::Function(name) => {
            let arguments = separated(1.., cut_err(operators), sign(","));
            Term::Call(name, cut_err((sign("("), arguments, sign(")"))).parse_next(input)?.1)
        }
        Kind::Sign(_) => return fail.parse_next(input),
    };
    Ok(Node { term, start: span.start })
}
