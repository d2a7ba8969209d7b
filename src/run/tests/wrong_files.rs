use super::*;

#[test]
fn each_is_told_what_it_is() {
    let archive = gzip(fill(PLAIN).as_bytes());
    let files = [
        file("screen.png", *b"\x89PNG\r\n"),
        file("run.xlsx", zip(&[file("xl/workbook.xml", "")])),
        file("run.xls", *b"\xd0\xcf\x11\xe0"),
        file("paper.pdf", "%PDF-1.7"),
        file("run.parquet", "PAR1"),
        file("data.arrow", [0xff; 8]),
        file("pointer.jsonl", "version https://git-lfs.github.com/spec/v1\n"),
        file("page.jsonl", "<!DOCTYPE html><html>"),
        file("utf16.jsonl", &utf16(&fill(PLAIN), u16::to_le_bytes)[2..]),
        file("cut.jsonl.gz", &archive[..archive.len() / 2]),
        file("cut.zip", &zip(&[text_file("run.jsonl", PLAIN)])[..60]),
        file("notes.txt", "Remember to run the model"),
        file("coco.json", r#"[{"image_id": 1, "score": 0.9}]"#),
        text_file("one-answer.json", "$ANSWER"),
        text_file("issues.json", "[$ISSUE]"),
        text_file("no-answer.csv", "id,label\n$P,Icon/Nav"),
        text_file("annotations.jsonl", r#"{"id": "$P", "ground_truth_issues": [$ISSUE]}"#),
        text_file("cut.json", "[\n  {\"id\": \"$Q\", \"iss"),
    ];
    insta::assert_snapshot!(files.map(|file| refusal(&[file])).join("\n"));
}
