//! The results as JUnit XML, which CI services show.

use std::io;
use std::path::Path;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::names::printable;
use super::outcome::{Kind, Outcome};
use super::summary::Summary;

pub fn of(folder: &Path, summary: &Summary<'_>) -> io::Result<Vec<u8>> {
    let suite = printable(&folder.to_string_lossy());
    let errors = summary.cases.iter().filter(|case| is_broken(case)).count();
    let totals = [
        ("name", suite.clone()),
        ("tests", summary.cases.len().to_string()),
        ("failures", (summary.failed - errors).to_string()),
        ("errors", errors.to_string()),
        ("time", format!("{:.3}", summary.cases.iter().fold(0.0, |sum, case| sum + case.seconds))),
    ];
    let totals = || totals.iter().map(|(name, value)| (*name, value.as_str()));
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let element = xml.create_element("testsuite").with_attributes(totals());
        element.write_inner_content(|xml| summary.cases.iter().try_for_each(|case| write_case(xml, &suite, case)))?;
        Ok(())
    })?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn is_broken(case: &Outcome) -> bool {
    case.problems.iter().any(|problem| problem.kind == Kind::Error)
}

fn write_case(xml: &mut Writer<Vec<u8>>, suite: &str, case: &Outcome) -> io::Result<()> {
    let time = format!("{:.3}", case.seconds);
    let element = xml.create_element("testcase");
    let element = element.with_attributes([("name", &*case.name), ("classname", suite), ("time", &time)]);
    let text = case.lines().join("\n");
    let Some(message) = text.lines().next() else { return element.write_empty().map(drop) };
    element.write_inner_content(|xml| {
        let failure = xml.create_element(if is_broken(case) { "error" } else { "failure" });
        failure.with_attribute(("message", message)).write_text_content(BytesText::new(&text)).map(drop)
    })?;
    Ok(())
}
