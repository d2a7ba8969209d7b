//! Markdown and LaTeX, for a paper or a model card. Users' text is escaped in both.

use super::{Report, Table, comparison_tables, leaderboard_table, run_tables};
use crate::model::Benchmark;
use crate::text::counted;

/// A sentence of method to cite.
pub fn method(report: &Report) -> String {
    format!(
        "Scored on {} with {} by an independent reimplementation of the Scry Design Diff Eval rules ({}): \
         a prediction matches one known issue if they share a tag and their boxes on one side reach the threshold. \
         Intervals are 95%, clustered by app where the dataset names apps.",
        counted(report.dataset.pairs, "pair"),
        counted(report.dataset.known_issues, "known issue"),
        report.stamp(),
    )
}

pub fn markdown(report: &Report, benchmark: &Benchmark) -> String {
    let mut blocks = vec![markdown_table(&leaderboard_table(report, benchmark)), markdown_text(&method(report))];
    if let Some(comparison) = &report.comparison {
        blocks.extend(["## Comparison".to_owned(), markdown_paragraph(&comparison.summary)]);
        blocks.extend(comparison_tables(comparison).iter().map(markdown_table));
    }
    for run in &report.runs {
        let remarks = [Some(run.standing()), run.matcher_spread(), run.cost_text()].into_iter().flatten();
        let remarks = remarks.chain(run.notices.iter().map(|notice| format!("{} {}", notice.message, notice.effect)));
        blocks.push(format!("## {}", markdown_text(&run.name)));
        blocks.push(remarks.map(|remark| format!("- {}", markdown_text(&remark))).collect::<Vec<_>>().join("\n"));
        blocks.extend(run_tables(run).iter().map(markdown_table));
    }
    blocks.join("\n\n") + "\n"
}

fn markdown_table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let mut lines = vec![
        format!("### {}\n", markdown_text(&table.title)),
        line(table.header().map(str::to_owned).collect()),
        line(table.aligned_right().map(|right| if right { "---:" } else { "---" }.to_owned()).collect()),
    ];
    lines.extend(table.rows.iter().map(|row| line(row.iter().map(|cell| markdown_text(cell)).collect())));
    lines.join("\n")
}

fn markdown_text(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    // GitHub and the Hub make links of bare addresses.
    text.chars().map(escape).collect::<String>().replace("://", "\\://").replace("www.", "www\\.")
}

/// For text that starts a line, where a run's name could open a list or a block of code.
fn markdown_paragraph(text: &str) -> String {
    let text = markdown_text(text);
    let text = text.trim_start();
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    let guard = if rest.starts_with(['-', '+', '.', ')']) { "\\" } else { "" };
    format!("{number}{guard}{rest}")
}

/// Needs the `booktabs` and `graphicx` packages.
pub fn latex(report: &Report, benchmark: &Benchmark) -> String {
    let spreads = report.runs.iter().filter_map(|run| Some(format!("{}: {}", run.name, run.matcher_spread()?)));
    let caption: Vec<String> = std::iter::once(method(report)).chain(spreads).collect();
    let mut tables = vec![latex_table(&leaderboard_table(report, benchmark), &caption.join(" "))];
    if let Some(comparison) = &report.comparison {
        let first = comparison_tables(comparison).into_iter().take(1);
        tables.extend(first.map(|table| latex_table(&table, &format!("{}. {}", table.title, comparison.summary))));
    }
    format!("% Needs \\usepackage{{booktabs,graphicx}}\n{}", tables.join("\n"))
}

fn latex_table(table: &Table, caption: &str) -> String {
    let line = |cells: Vec<String>| format!("    {} \\\\", cells.join(" & "));
    let alignment: String = table.aligned_right().map(|right| if right { 'r' } else { 'l' }).collect();
    let mut lines = vec![
        "\\begin{table}\n  \\centering".to_owned(),
        format!("  \\caption{{{}}}", latex_text(caption)),
        format!("  \\resizebox{{\\linewidth}}{{!}}{{\\begin{{tabular}}{{{alignment}}}\n    \\toprule"),
        line(table.header().map(latex_text).collect()),
        "    \\midrule".to_owned(),
    ];
    lines.extend(table.rows.iter().map(|row| line(row.iter().map(|cell| latex_text(cell)).collect())));
    lines.push("    \\bottomrule\n  \\end{tabular}}\n\\end{table}\n".to_owned());
    lines.join("\n")
}

fn latex_text(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '`' => "\\textasciigrave{}".to_owned(),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    // Hyphens in a row would be set as one dash. The second pass parts the couples that the first one left.
    text.chars().map(escape).collect::<String>().replace("--", "-{}-").replace("--", "-{}-").replace('–', "--")
}
