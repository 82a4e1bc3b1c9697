use std::process::Command;

use super::Dialect::*;
use super::*;

fn hazards(text: &str, dialect: Option<Dialect>) -> Vec<Hazard> {
    super::hazards(text, dialect, Instant::now() + std::time::Duration::from_secs(60))
}

fn kinds(text: &str, dialect: Option<Dialect>) -> String {
    let kinds: Vec<_> = hazards(text, dialect).iter().map(|hazard| format!("{:?}", hazard.kind)).collect();
    kinds.join(" ").replace('"', "")
}

#[test]
fn statements_common_to_all_dialects() {
    for (text, expected) in [
        ("drop database a; DROP SCHEMA IF EXISTS b CASCADE", "DropDatabase DropSchema"),
        ("BEGIN;\r\nTRUNCATE a, b;\r\nDROP\r\nTABLE c;\r\nCOMMIT", "Truncate DropTable"),
        ("\u{feff}DELETE FROM a", "DeleteAll"),
        ("ALTER TABLE a DROP COLUMN b; ALTER TABLE c ADD d int, DROP e", "DropColumn DropColumn"),
        ("ALTER TABLE a DROP CONSTRAINT b, ALTER c DROP NOT NULL, ALTER COLUMN d DROP DEFAULT", ""),
        ("DROP INDEX a; DROP VIEW b; DROP TEMPORARY TABLE c; ALTER PUBLICATION p DROP TABLE t", ""),
        ("UPDATE a SET b = (SELECT c FROM d WHERE e = 1)", "UpdateAll"),
        ("UPDATE a SET b = 1 WHERE c = 2; DELETE FROM a WHERE id IN (SELECT 1 FROM b)", ""),
        ("WITH gone AS (DELETE FROM a RETURNING *) SELECT * FROM gone WHERE b = 1", "DeleteAll"),
        ("WITH x AS (SELECT 1 WHERE y) DELETE FROM a", "DeleteAll"),
        (
            "EXPLAIN DELETE FROM a; EXPLAIN (ANALYZE false) DELETE FROM a; EXPLAIN QUERY PLAN DELETE FROM a",
            "",
        ),
        (
            "EXPLAIN ANALYZE UPDATE a SET b = 1; EXPLAIN (ANALYZE, BUFFERS) DELETE FROM a",
            "UpdateAll DeleteAll",
        ),
        ("SELECT 'DROP TABLE a;\nDELETE FROM b', TRUNCATE(1.5, 0) -- DROP TABLE c\n/* ;\nTRUNCATE d */", ""),
        ("CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE ON UPDATE SET NULL, truncate int)", ""),
        ("INSERT INTO a VALUES (1) ON CONFLICT (b) DO UPDATE SET c = 1; SELECT 1 FROM a FOR UPDATE", ""),
        ("INSERT INTO a VALUES (1) ON DUPLICATE KEY UPDATE c = 1; GRANT DELETE, TRUNCATE ON a TO b", ""),
        ("MERGE INTO a USING b ON c = d WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN UPDATE SET e = 1", ""),
        ("DELETE a FROM a JOIN b ON a.c = b.c; DELETE FROM a LIMIT 10", ""),
        ("this ( is not SQL; DROP TABLE a; SELECT 'open; TRUNCATE b", "DropTable Truncate"),
        ("DROP TABLE \0; DELETE FROM a WHERE \0; DELETE FROM a WHERE '\0' = 'x'; \0", "DropTable Computed"),
        ("EXECUTE IMMEDIATE 'DROP TABLE ' || name; PREPARE s FROM 'TRUNCATE a'", "DropTable Truncate"),
    ] {
        for dialect in
            [Postgres, MySql, Sqlite, Snowflake, BigQuery, Databricks].map(Some).into_iter().chain([None])
        {
            assert_eq!(kinds(text, dialect), expected, "{dialect:?}: {text}");
        }
    }
}

#[test]
fn each_dialect_has_its_own_strings_comments_and_commands() {
    for (dialect, text, expected) in [
        (Postgres, r"SELECT 'a\'; DROP TABLE b; --'", "DropTable"),
        (MySql, r"SELECT 'a\'; DROP TABLE b; --'", ""),
        (Postgres, r"SELECT E'a\'; DROP TABLE b', $x$; DROP TABLE c$x$ /* /* */ DROP TABLE d */", ""),
        (
            Postgres,
            "DO $$\nBEGIN\n IF a THEN DELETE FROM b; END IF;\n EXECUTE format('DROP TABLE %I', c);\nEND $$",
            "DeleteAll DropTable",
        ),
        (Postgres, "CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM a $$ LANGUAGE sql", ""),
        (
            Postgres,
            "CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM a $$ LANGUAGE sql; SELECT f()",
            "DeleteAll",
        ),
        (Postgres, "\\echo it's\nDROP TABLE a;\n\\echo it's", "DropTable"),
        (
            Postgres,
            "\\dt\n\\! rm -r x\n\\i a.sql \\o |tee y\n\\set v `id`",
            "Shell(rm -r x) RunsFile(a.sql) Shell(tee y) Shell(id)",
        ),
        (
            Postgres,
            "\\copy (SELECT a FROM b) TO '/o.csv' csv\n\\copy a from d/in.csv csv\nCOPY a TO PROGRAM 'id'",
            "WritesFile(/o.csv) ReadsFile(d/in.csv) Shell(id)",
        ),
        (Postgres, "DELETE FROM a \\g\nSELECT 1 WHERE b", "DeleteAll"),
        (Postgres, "SELECT 'DROP TABLE ' || name FROM names \\gexec", "DropTable"),
        (Postgres, "COPY a FROM stdin;\nit's; DROP TABLE b\n\\.\nTRUNCATE c; -- '", "Truncate"),
        (MySql, "/*!50000 DROP TABLE a */; # DROP TABLE b\nSELECT 1--1; TRUNCATE c", "DropTable Truncate"),
        (MySql, "DELETE FROM a /*!50000 WHERE b = 1 */", ""),
        (
            MySql,
            "use a; source b.sql\nsystem ls\nSELECT 1\\G DROP DATABASE `c`",
            "RunsFile(b.sql) Shell(ls) DropDatabase",
        ),
        (MySql, "DELIMITER $$\nDELETE FROM a WHERE 1$$\nUPDATE b SET c = 1$$\n", "DeleteAll UpdateAll"),
        (
            Sqlite,
            ".tables\nDELETE FROM [a;b];\n.sh rm x\n.read 'a b'\n.once -x |wc\n.import --csv i t",
            "DeleteAll Shell(rm x) RunsFile(a b) Shell(wc) ReadsFile(i)",
        ),
        (Sqlite, ".output o\nSELECT readfile('.env');\n.output stdout", "WritesFile(o) ReadsFile(.env)"),
        (Snowflake, "// it's\nCREATE OR REPLACE DATABASE a; // '", "DropDatabase"),
        (BigQuery, "SELECT '''a'; DROP TABLE b'''; DELETE `p.d.t` WHERE true", "DeleteAll"),
        (Databricks, "DROP CATALOG a CASCADE", "DropDatabase"),
    ] {
        assert_eq!(kinds(text, Some(dialect)), expected, "{text}");
        let unhinted = kinds(text, None);
        assert!(expected.split(' ').all(|kind| unhinted.contains(kind)), "{text}: {unhinted}");
    }
}

#[test]
fn always_true_conditions_agree_with_sqlite() {
    let always = "1=1|true|1|'a'='a'|2>1|(1=1)|NOT false|a=1 OR 1=1|a=a|t.a = t.a|id>0|id IS NOT NULL|b LIKE '%'|1 IN (1)|1=1 AND 2<>3";
    let sometimes = "a=1|1=1 AND a=1|1=0|false|a BETWEEN 1 AND 1|id>1|b LIKE 'x%'|NOT (a=1)|a=id|(a=1 OR 1=1) AND b='x'|a IS NOT NULL AND a<2";
    for (conditions, expected) in [(always, true), (sometimes, false)] {
        for condition in conditions.split('|') {
            let delete = format!("DELETE FROM t WHERE {condition}");
            assert_eq!(kinds(&delete, None) == "DeleteAll", expected, "{condition}");
            let script = format!(
                "CREATE TABLE t(id, a, b); INSERT INTO t VALUES (1,1,'x'), (2,5,'y'); {delete}; SELECT count(*) FROM t"
            );
            if let Ok(output) =
                Command::new("sqlite3").args(["-init", "/dev/null", ":memory:", &script]).output()
            {
                assert_eq!(output.stdout == b"0\n", expected, "{condition}");
            }
        }
    }
}

#[test]
fn heads_name_the_statement_without_its_strings() {
    let heads: Vec<_> = hazards("select 1; update s.t set p = 'secret'", None)
        .into_iter()
        .map(|hazard| hazard.head)
        .collect();
    assert_eq!(heads, ["update s.t set p = '…'"]);
}

#[test]
fn limits_never_pass_for_harmless() {
    assert_eq!(kinds(&" ".repeat(MAX_SCRIPT + 1), None), "Unreadable");
    let nested =
        (0..20).fold("DROP TABLE a".to_owned(), |inner, level| format!("DO $t{level}$ {inner} $t{level}$"));
    assert_eq!(kinds(&nested, Some(Postgres)), "Unreadable");
}

#[test]
fn long_lines_and_strings_are_read_whole() {
    for length in [1, 4090, 4091, 4092, 9000] {
        let row = format!("('{}; DROP TABLE a''é'),", "x".repeat(length));
        let text = format!("INSERT INTO t VALUES {}(1); TRUNCATE b -- {}", row.repeat(40), row.repeat(3));
        assert_eq!(kinds(&text, None), "Truncate", "{length}");
    }
    assert_eq!(super::hazards("SELECT 1", None, Instant::now())[0].kind, HazardKind::Unreadable);
}

#[test]
fn mangled_scripts_never_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    let parts = "DELETE|FROM|UPDATE|SET|WHERE|NOT|OR|AND|(|)|'|\"|`|\\|\\!|\\copy|;|\n|$$|/*!|*/|--|.|é|\0|1|=|COPY|DO|EXECUTE|source|.read|ALTER|DROP|CREATE|AS";
    let parts: Vec<&str> = parts.split('|').collect();
    for _ in 0..5000 {
        let text: String = (0..random.usize(..14))
            .flat_map(|_| [parts[random.usize(..parts.len())], [" ", ""][random.usize(..2)]])
            .collect();
        assert!(hazards(&text, None).iter().all(|hazard| !hazard.head.contains('\n')), "{text}");
    }
}
