//! PHP's built-in functions, and the Laravel calls that empty a table.

use super::Depth::*;
use super::Does::{self, *};
use super::{ALL, At, FIRST, If, SECOND};
use crate::code::value::Taint;

pub fn find(name: &str) -> Option<&'static [Does]> {
    Some(match name {
        "fopen" => &[Open],
        "file_get_contents" | "file" | "readfile" | "parse_ini_file" | "show_source" => &[Read(FIRST)],
        "file_put_contents" => {
            &[When(If::Operands(2), &[Write(FIRST)]), When(If::Operands(3), &[Alter(FIRST)])]
        }
        "symlink" | "link" => &[Write(SECOND)],
        "mkdir" | "chmod" | "chown" | "touch" => &[Alter(FIRST)],
        "unlink" | "rmdir" => &[Delete(FIRST, Flat)],
        "File.deleteDirectory" | "File.cleanDirectory" => &[Delete(FIRST, Recursive)],
        "rename" => &[Move],
        "copy" => &[Copy(Flat)],
        "chdir" => &[ChangeDirectory],
        "scandir" => &[ListNames(FIRST, Flat)],
        "glob" => &[Glob],

        "`" | "system" | "exec" | "shell_exec" | "passthru" | "popen" | "proc_open" => &[Run(FIRST)],
        "eval" => &[Evaluate(FIRST)],
        "call_user_func" => &[Named, Invoke],
        "pcntl_exec" | "posix_kill" | "call_user_func_array" | "RecursiveDirectoryIterator" | "curl_exec" => {
            &[Opaque]
        }
        "#query" | "#exec" | "#prepare" | "mysqli_query" | "pg_query" => &[Sql(SECOND)],
        "DB.statement" | "DB.unprepared" | "DB.delete" | "DB.update" => &[Sql(FIRST)],
        "#truncate"
        | "#flushAll"
        | "#flushDB"
        | "Schema.drop"
        | "Schema.dropIfExists"
        | "Schema.dropAllTables"
        | "every_row.delete" => &[EmptyStore],
        "DB.table" => &[Module("every_row")],
        "fsockopen" | "stream_socket_client" => &[Socket, Dial(FIRST)],
        "fwrite" | "fputs" | "fputcsv" => &[Send(FIRST), Print],
        "echo" | "printf" | "print_r" | "var_dump" | "var_export" | "dump" | "dd" => &[Print],

        "$argv" => &[Property(&[Arguments(1)])],
        "$_ENV" | "$_SERVER" => &[Property(&[Environment])],
        "getenv" | "env" => &[When(If::Operands(0), &[Environment]), When(If::Operands(1), &[Variable(0)])],
        "STDIN" => &[Property(&[Unknown(Taint::STDIN)])],
        "count" | "strlen" | "isset" | "empty" | "fclose" => &[Unknown(Taint::NONE)],
        "__DIR__" => &[Property(&[Literal(".")])],
        "getcwd" => &[Literal(".")],
        "sys_get_temp_dir" => &[Literal("/tmp")],
        "tempnam" => &[Temporary],
        "dirname" => &[Parent],
        "basename" => &[BaseName],
        "realpath" => &[Same(0)],
        "escapeshellarg" => &[Quote],
        "implode" => &[Join { list: At::From(1), separator: 0 }],
        "sprintf" => &[Percent],
        "base64_decode" | "hex2bin" | "gzinflate" | "str_rot13" => &[Decode],
        "array" => &[Items(ALL)],
        "array_keys" => &[Keys],
        "array_values" => &[Values],
        "array_map" => &[Named, Map],
        _ => return None,
    })
}
