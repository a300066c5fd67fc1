//! Markdown as the LaTeX that the ICPC formats take.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::with_addresses;

/// The judges' own fonts have no Hangul. This takes one that does, where it is installed, and HTML passes over it.
const HANGUL_FONT: &str =
    "\\ifdefined\\directlua\\IfFontExistsTF{NanumGothic}{\\fontspec{NanumGothic}}{}\\fi\n";

/// The commands that a formula may use. Any other could read a file or redefine the page.
const MATH_COMMANDS: &str = "le leq ge geq ne neq lt gt times cdot cdots ldots dots div pm mp frac sqrt sum prod min max log \
    ln gcd bmod pmod mod lfloor rfloor lceil rceil left right langle rangle in notin subset subseteq cup cap setminus emptyset \
    to gets rightarrow leftarrow uparrow downarrow Rightarrow Leftrightarrow iff land lor lnot neg oplus forall exists infty \
    approx equiv sim mid ell binom overline underline hat bar vec tilde text texttt textbf textit mathrm mathtt mathbf mathit \
    mathbb mathcal operatorname quad qquad alpha beta gamma delta epsilon varepsilon theta lambda mu pi rho sigma tau phi \
    omega Gamma Delta Theta Sigma Omega sin cos tan exp lim int circ ast star prime lvert rvert ll gg";

/// A first-level heading gives way to the title, which the formats want in a command of their own.
pub(super) fn from_markdown(markdown: &str, title: &str) -> String {
    let has_hangul = [markdown, title]
        .iter()
        .any(|text| text.contains(|symbol| ('가'..='힣').contains(&symbol)));
    format!(
        "{}\\problemname{{{}}}\n\n{}",
        if has_hangul { HANGUL_FONT } else { "" },
        escaped(title),
        body(markdown)
    )
}

/// All but the first-level headings.
pub(super) fn body(markdown: &str) -> String {
    let mut latex = String::new();
    let mut is_title = false;
    let mut is_code = false;
    for event in with_addresses(Parser::new_ext(markdown, Options::ENABLE_MATH)) {
        is_title |= matches!(
            event,
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            })
        );
        is_code = (is_code || matches!(event, Event::Start(Tag::CodeBlock(_))))
            && event != Event::End(TagEnd::CodeBlock);
        let piece = match &event {
            _ if is_title => {
                is_title = !matches!(event, Event::End(TagEnd::Heading(_)));
                continue;
            }
            Event::Text(text) if is_code => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(text),
            Event::Code(text) => format!("\\texttt{{{}}}", escaped(text)),
            Event::InlineMath(math) if is_plain_math(math) => format!("${math}$"),
            Event::DisplayMath(math) if is_plain_math(math) => format!("\\[{math}\\]"),
            Event::InlineMath(math) | Event::DisplayMath(math) => escaped(&format!("${math}$")),
            other => markup(other).into(),
        };
        latex += &piece;
    }
    latex.trim_end().to_owned() + "\n"
}

fn is_plain_math(math: &str) -> bool {
    let is_known = |after_backslash: &str| {
        let name = after_backslash
            .split(|symbol: char| !symbol.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        MATH_COMMANDS.split(' ').any(|known| known == name)
            || after_backslash.starts_with(['{', '}', ',', ';', '!', ' ', '|', '_'])
    };
    // Two carets spell any character, a backslash too.
    !math.contains("^^")
        && !math.contains(['%', '#', '&', '$'])
        && math.split('\\').skip(1).all(is_known)
}

fn markup(event: &Event) -> &'static str {
    match event {
        Event::Start(Tag::Heading {
            level: HeadingLevel::H2,
            ..
        }) => "\\section*{",
        Event::Start(Tag::Heading { .. }) => "\\subsection*{",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
        Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
        Event::Start(Tag::List(Some(_))) => "\\begin{enumerate}\n",
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        Event::Start(Tag::Item) => "\\item{} ",
        Event::Start(Tag::CodeBlock(_)) => "\\begin{verbatim}\n",
        Event::End(TagEnd::CodeBlock) => "\\end{verbatim}\n\n",
        Event::Start(Tag::Emphasis) => "\\emph{",
        Event::Start(Tag::Strong) => "\\textbf{",
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
        Event::End(TagEnd::Paragraph) => "\n\n",
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
        Event::HardBreak => "\\\\\n",
        _ => "",
    }
}

pub(super) fn escaped(text: &str) -> String {
    let escape = |symbol: char| match symbol {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{symbol}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        _ => symbol.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_math_stays_math() {
        let latex = from_markdown(
            "# Old\n\n## In\n\n50% of `a_b`, $x^2$ \\\\input\n\n* one\n",
            "A & B",
        );
        let expected = "\\problemname{A \\& B}\n\n\\section*{In}\n\n50\\% of \\texttt{a\\_b}, $x^2$ \\textbackslash{}input\n\n";
        assert_eq!(
            latex,
            expected.to_owned() + "\\begin{itemize}\n\\item{} one\n\\end{itemize}\n"
        );
    }
}
