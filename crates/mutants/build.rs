//! Makes the built-in mutants, from the right solvers in `src/styles`.
//!
//! Each expression that could hold a slip is rewritten to ask `runtime` whether one of its slips is switched on. So one
//! compiled solver holds all its mutants, and they run at nearly full speed.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, ExprBinary, Ident, Lit, Member, Stmt, UnOp, parse_quote};

const STYLES: &str = "src/styles";
const SYMBOLS: &str = ".MZ|-+1234";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={STYLES}");
    let mut paths = fs::read_dir(STYLES)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>, std::io::Error>>()?;
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("mod.rs")
    });
    paths.sort();
    let mut modules = Vec::new();
    let mut styles = Vec::new();
    for path in paths {
        let name = format_ident!("{}", path.file_stem().unwrap_or_default().to_string_lossy());
        let mut file = syn::parse_file(&fs::read_to_string(&path)?)?;
        let mut mutator = Mutator::default();
        mutator.visit_file_mut(&mut file);
        let items = file.items;
        let kinds = mutator.kinds;
        modules.push(quote!(mod #name { use crate::runtime as rt; #(#items)* }));
        styles.push(quote!(Style { solve: #name::solve, slips: &[#(SlipKind::#kinds),*] }));
    }
    let code = quote!(#(#modules)* pub(super) static STYLES: &[Style] = &[#(#styles),*];);
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("styles.rs"),
        code.to_string(),
    )?)
}

#[derive(Default)]
struct Mutator {
    /// The kind of each slip so far. A slip's number is its place here.
    kinds: Vec<Ident>,
    /// The variables that are in scope.
    names: Vec<String>,
    /// It only adds the checks for faults and the counting of steps.
    is_plain: bool,
}

impl Mutator {
    /// An expression that gives 0, or the number from 1 of the one among `count` new slips that is switched on.
    fn slips(&mut self, kind: &str, count: usize) -> Expr {
        if self.is_plain {
            return parse_quote!(0_u32);
        }
        let first = self.kinds.len() as u32;
        let count = count as u32;
        self.kinds
            .extend((0..count).map(|_| format_ident!("{kind}")));
        parse_quote!(rt::slip(#first, #count))
    }

    fn one_of(&mut self, kind: &str, right: &Expr, wrong: &[impl ToTokens]) -> Expr {
        if self.is_plain {
            return right.clone();
        }
        let slip = self.slips(kind, wrong.len());
        let numbers = 1..=wrong.len() as u32;
        parse_quote!((match #slip { #(#numbers => #wrong,)* _ => #right }))
    }

    fn literal(&mut self, right: &Expr, literal: &Lit) -> Option<Expr> {
        Some(match literal {
            Lit::Int(_) => self.one_of("Number", right, &[quote!(#right + 1), quote!(#right - 1)]),
            Lit::Bool(_) => self.one_of("Condition", right, &[quote!(!#right)]),
            Lit::Char(symbol) => {
                let others: Vec<char> = SYMBOLS
                    .chars()
                    .cycle()
                    .skip_while(|&other| other != symbol.value())
                    .skip(1)
                    .step_by(4)
                    .take(3)
                    .collect();
                self.one_of("WrongEntry", right, &others)
            }
            Lit::Str(text) => {
                let text = text.value();
                let (held, absent): (Vec<char>, Vec<char>) =
                    SYMBOLS.chars().partition(|&symbol| text.contains(symbol));
                let absent = absent.into_iter().skip(1).step_by(3).collect::<Vec<_>>();
                let shorter = self.one_of(
                    "LostEntry",
                    right,
                    &held
                        .iter()
                        .map(|&symbol| text.replace(symbol, ""))
                        .collect::<Vec<_>>(),
                );
                self.one_of(
                    "WrongEntry",
                    &shorter,
                    &absent
                        .iter()
                        .map(|symbol| format!("{text}{symbol}"))
                        .collect::<Vec<_>>(),
                )
            }
            _ => return None,
        })
    }

    fn variable(&mut self, right: &Expr, name: &str) -> Expr {
        let mut others: Vec<&String> = self.names.iter().filter(|other| *other != name).collect();
        others.sort();
        others.dedup();
        let same_kind = |other: &str| {
            ["row", "col", "way"]
                .iter()
                .any(|end| name.ends_with(end) && other.ends_with(end))
        };
        let [swapped, confused] = [
            &|other: &str| other == other_axis(name),
            &same_kind as &dyn Fn(&str) -> bool,
        ]
        .map(|fits| {
            others
                .iter()
                .filter(|other| fits(other))
                .map(|other| format_ident!("{other}"))
                .collect::<Vec<_>>()
        });
        let mut result = right.clone();
        for (kind, wrong) in [("RowAndColumn", swapped), ("Variable", confused)] {
            if !wrong.is_empty() {
                result = self.one_of(kind, &result, &wrong);
            }
        }
        if name == "rows" || name == "cols" {
            self.bound(&result)
        } else {
            result
        }
    }

    fn bound(&mut self, right: &Expr) -> Expr {
        let slip = self.slips("Bound", 2);
        parse_quote!(rt::off_by_one(#slip, #right))
    }

    fn binary(
        &mut self,
        ExprBinary {
            left, op, right, ..
        }: &ExprBinary,
    ) -> Option<Expr> {
        let (kind, count, function) = match op {
            BinOp::And(_) | BinOp::Or(_) => {
                // The slips are the other operator, the left side lost, and the right side lost.
                let slip = self.slips("Condition", 3);
                let is_and = matches!(op, BinOp::And(_));
                return Some(parse_quote!(({
                    let __slip = #slip;
                    let __left = if __slip == 2 { #is_and } else { #left };
                    if __slip != 3 && (__left == #is_and) != (__slip == 1) { #right } else { __left }
                })));
            }
            BinOp::AddAssign(_) | BinOp::SubAssign(_) => {
                let slip = self.slips("Arithmetic", 2);
                let sign = if matches!(op, BinOp::AddAssign(_)) {
                    1
                } else {
                    -1
                };
                return Some(
                    parse_quote!({ let amount = #right; rt::update(#slip, &mut #left, #sign, amount) }),
                );
            }
            BinOp::Lt(_) => ("Comparison", 3, "less"),
            BinOp::Le(_) => ("Comparison", 3, "at_most"),
            BinOp::Gt(_) => ("Comparison", 3, "greater"),
            BinOp::Ge(_) => ("Comparison", 3, "at_least"),
            BinOp::Eq(_) => ("Comparison", 3, "equal"),
            BinOp::Ne(_) => ("Comparison", 3, "unequal"),
            BinOp::Add(_) => ("Arithmetic", 1, "add"),
            BinOp::Sub(_) => ("Arithmetic", 1, "subtract"),
            BinOp::Mul(_) => ("Arithmetic", 1, "multiply"),
            BinOp::Div(_) => ("Arithmetic", 1, "divide"),
            BinOp::Rem(_) => ("Arithmetic", 1, "remainder"),
            BinOp::Shl(_) => ("Arithmetic", 1, "shift_left"),
            BinOp::Shr(_) => ("Arithmetic", 1, "shift_right"),
            _ => return None,
        };
        let slip = self.slips(kind, count);
        let function = format_ident!("{function}");
        Some(parse_quote!(rt::#function(#slip, #left, #right)))
    }

    /// The expression with its own slips, once its parts have theirs.
    fn mutated(&mut self, expr: &Expr) -> Option<Expr> {
        match expr {
            Expr::Lit(literal) => self.literal(expr, &literal.lit),
            Expr::Path(path) => Some(self.variable(expr, &path.path.get_ident()?.to_string())),
            Expr::Field(field) => {
                let Member::Named(name) = &field.member else {
                    return None;
                };
                let base = &field.base;
                let other = format_ident!("{}", other_axis(&name.to_string()));
                let swapped = (other != *name)
                    .then(|| self.one_of("RowAndColumn", expr, &[quote!(#base.#other)]))?;
                Some(self.bound(&swapped))
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::Unary(unary) => {
                let operand = &unary.expr;
                let is_not = matches!(unary.op, UnOp::Not(_));
                let slip = self.slips(if is_not { "Condition" } else { "Number" }, 1);
                Some(if is_not {
                    parse_quote!(((#slip == 0) != #operand))
                } else {
                    parse_quote!(rt::subtract(#slip, 0, #operand))
                })
            }
            _ => None,
        }
    }

    /// What is assigned to cannot be a choice, but its index can.
    fn visit_target(&mut self, target: &mut Expr) {
        if let Expr::Index(element) = target {
            self.visit_expr_mut(&mut element.index);
        }
    }

    /// Visits what has a scope of its own.
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.names.len();
        visit(self);
        self.names.truncate(outer);
    }
}

fn other_axis(name: &str) -> String {
    if name.contains("row") {
        name.replace("row", "col")
    } else {
        name.replace("col", "row")
    }
}

fn count_steps(body: &mut Block) {
    body.stmts.insert(
        0,
        parse_quote!(if !rt::take_step() {
            return Default::default();
        }),
    );
}

impl VisitMut for Mutator {
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_item_fn_mut(&mut self, function: &mut syn::ItemFn) {
        let is_recursive = function
            .block
            .to_token_stream()
            .to_string()
            .contains(&format!(" {} (", function.sig.ident));
        self.scoped(|this| visit_mut::visit_item_fn_mut(this, function));
        if is_recursive {
            count_steps(&mut function.block);
            function
                .block
                .stmts
                .insert(0, parse_quote!(let _frame = rt::Frame::enter();));
        }
    }

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        match pattern {
            syn::Pat::Ident(binding) => self.names.push(binding.ident.to_string()),
            syn::Pat::Lit(_) => {}
            _ => visit_mut::visit_pat_mut(self, pattern),
        }
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        for init in local.init.iter_mut() {
            self.visit_expr_mut(&mut init.expr);
        }
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
        for statement in &mut block.stmts {
            let Stmt::Expr(expr, Some(_)) = statement else {
                continue;
            };
            if !matches!(expr, Expr::Return(_)) {
                let slip = self.slips("LostStatement", 1);
                *expr = parse_quote!(if #slip == 0 { #expr; });
            }
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.visit_expr_mut(&mut arm.body);
        if !matches!(arm.pat, syn::Pat::Wild(_)) {
            let slip = self.slips("LostBranch", 1);
            arm.guard = Some((Default::default(), parse_quote!(#slip == 0)));
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let mut plain = expr.clone();
        let first = self.kinds.len() as u32;
        match expr {
            Expr::Assign(assign) => {
                self.visit_target(&mut assign.left);
                self.visit_expr_mut(&mut assign.right);
            }
            Expr::Binary(binary) if is_assignment(&binary.op) => {
                self.visit_target(&mut binary.left);
                self.visit_expr_mut(&mut binary.right);
            }
            Expr::If(branch) => {
                visit_mut::visit_expr_if_mut(self, branch);
                let slip = self.slips("LostBranch", 1);
                let condition = &branch.cond;
                branch.cond = parse_quote!(#slip == 0 && (#condition));
            }
            Expr::ForLoop(each) => {
                self.visit_expr_mut(&mut each.expr);
                self.scoped(|this| {
                    this.visit_pat_mut(&mut each.pat);
                    this.visit_block_mut(&mut each.body);
                });
                count_steps(&mut each.body);
            }
            Expr::While(_) | Expr::Loop(_) => {
                self.scoped(|this| visit_mut::visit_expr_mut(this, expr));
                if let Expr::While(syn::ExprWhile { body, .. })
                | Expr::Loop(syn::ExprLoop { body, .. }) = expr
                {
                    count_steps(body);
                }
            }
            Expr::Closure(_) => self.scoped(|this| visit_mut::visit_expr_mut(this, expr)),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        if let Some(mutated) = self.mutated(expr) {
            *expr = mutated;
        }
        // A loop that does not hold the active slip runs a copy with none, which is several times as fast.
        if !self.is_plain && matches!(plain, Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_)) {
            Mutator {
                is_plain: true,
                ..Mutator::default()
            }
            .visit_expr_mut(&mut plain);
            let count = self.kinds.len() as u32 - first;
            *expr = parse_quote!(if rt::slip(#first, #count) == 0 { #plain } else { #expr });
        }
    }
}

fn is_assignment(op: &BinOp) -> bool {
    matches!(
        op,
        BinOp::AddAssign(_) | BinOp::SubAssign(_) | BinOp::BitOrAssign(_) | BinOp::BitXorAssign(_)
    )
}
