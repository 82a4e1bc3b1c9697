//! Perl's built-in functions and core modules, under the names that they export.

use super::Depth::*;
use super::Does::{self, *};
use super::{ALL, At, FIRST, If, SECOND};
use crate::code::text::HOME;
use crate::code::value::Taint;

pub const PREFIXES: &[&str] = &[
    "CORE.",
    "POSIX.",
    "File.Path.",
    "File.Copy.",
    "File.Temp.",
    "File.Basename.",
    "File.Find.",
    "File.Slurp.",
    "Cwd.",
    "MIME.Base64.",
    "LWP.Simple.",
    "Path.Tiny.",
];

pub fn find(name: &str) -> Option<&'static [Does]> {
    Some(match name {
        "open" => &[Store(&[OpenHandle])],
        "sysopen" => &[Read(SECOND), Write(SECOND)],
        "IO.File.new" | "FileHandle.new" => &[Open],
        "read_file" | "text#slurp" | "text#slurp_utf8" | "text#lines" => &[Read(FIRST)],
        "write_file" | "truncate" | "text#spew" | "text#spew_utf8" => &[Write(FIRST)],
        "symlink" | "link" => &[Write(SECOND)],
        "mkdir" | "make_path" | "mkpath" | "append_file" => &[Alter(FIRST)],
        "chmod" => &[Alter(At::From(1))],
        "unlink" | "rmdir" | "text#remove" => &[Delete(ALL, Flat)],
        "rmtree" => &[Delete(FIRST, Recursive)],
        "remove_tree" | "text#remove_tree" => &[Delete(ALL, Recursive)],
        "rename" | "move" | "mv" => &[Move],
        "copy" | "cp" => &[Copy(Flat)],
        "chdir" => &[ChangeDirectory],
        "opendir" => &[Store(&[ListNames(SECOND, Flat)])],
        "find" | "finddepth" => &[ListPaths(Recursive)],
        "glob" | "bsd_glob" => &[Glob],

        "`" | "readpipe" | "system" | "exec" => &[Run(ALL)],
        "eval" => &[Evaluate(FIRST)],
        "do" => &[When(If::Operands(1), &[Read(FIRST), Opaque])],
        "syscall" | "fork" | "kill" | "open2" | "open3" => &[Opaque],
        "#do" | "#prepare" | "#selectall_arrayref" | "#selectrow_array" => &[Sql(SECOND)],

        "get" | "getprint" | "head" | "HTTP.get" | "gethostbyname" => &[Fetch(FIRST)],
        "getstore" | "mirror" | "HTTP.mirror" => &[Write(SECOND), Fetch(FIRST)],
        "HTTP.post" | "HTTP.post_form" | "HTTP.put" => &[Post(FIRST)],
        "HTTP.request" => &[Request],
        "HTTP.Tiny.new" | "LWP.UserAgent.new" => &[Module("HTTP")],
        "socket" => &[Store(&[Socket])],
        "IO.Socket.INET.new" | "IO.Socket.INET" | "IO.Socket.IP.new" | "IO.Socket.SSL.new" => {
            &[Socket, Dial(FIRST)]
        }
        "inet_aton" => &[Fetch(FIRST)],
        "print" | "printf" | "say" | "syswrite" | "send" | "#print" | "#send" => &[Send(FIRST), Print],
        "warn" | "die" => &[Print],

        "@ARGV" => &[Property(&[Arguments(0)])],
        "STDIN" | "$_" => &[Property(&[Unknown(Taint::STDIN)])],
        "<>" => &[ReadArguments],
        "%ENV" => &[Property(&[Environment])],
        "$^X" => &[Property(&[Literal("perl")])],
        "scalar" | "length" | "exists" | "defined" => &[Unknown(Taint::NONE)],
        "File.HomeDir.my_home" => &[Literal(HOME)],
        "cwd" | "getcwd" => &[Literal(".")],
        "File.Spec.tmpdir" => &[Literal("/tmp")],
        "tempdir" | "tmpnam" => &[Temporary],
        "tempfile" => &[TemporaryPair],
        "File.Spec.catfile" | "File.Spec.catdir" | "path" => &[JoinPath],
        "dirname" => &[Parent],
        "basename" => &[BaseName],
        "readdir" | "abs_path" | "realpath" => &[Same(0)],
        "join" => &[Join { list: At::From(1), separator: 0 }],
        "split" => &[Split { text: 1, separator: 0 }],
        "sprintf" => &[Percent],
        "decode_base64" | "pack" | "unpack" => &[Decode],
        "chr" => &[Character],
        "sort" | "reverse" => &[Items(ALL)],
        "shift" => &[Shift],
        "pop" => &[Item],
        "keys" => &[Keys],
        "values" => &[Values],
        "each" => &[Values],
        "push" => &[Push],
        "map" => &[Each],
        "grep" => &[Filter],
        _ => return None,
    })
}
