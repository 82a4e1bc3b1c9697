//! Node.js, Deno and Bun. A name ending in `Sync` is looked up without it.

use super::Depth::*;
use super::Does::{self, *};
use super::{ALL, At, FIRST, If, SECOND};
use crate::code::text::HOME;
use crate::code::value::Taint;

pub const PREFIXES: &[&str] =
    &["node:", "global.", "globalThis.", "window.", "process.mainModule.", "module."];
pub const ALIASES: &[(&str, &str)] = &[
    ("fs/promises", "fs"),
    ("fs.promises", "fs"),
    ("fs-extra", "fs"),
    ("graceful-fs", "fs"),
    ("path.posix", "path"),
    ("https", "http"),
    ("tls", "net"),
    ("node-fetch", "fetch"),
    ("got", "axios"),
    ("dns.promises", "dns"),
    ("dns/promises", "dns"),
    ("fast-glob", "glob"),
];

pub fn find(name: &str) -> Option<&'static [Does]> {
    Some(match name {
        "fs.readFile"
        | "fs.createReadStream"
        | "fs.readJson"
        | "Deno.readTextFile"
        | "Deno.readFile"
        | "Bun.file" => &[Read(FIRST)],
        "dotenv.config.parsed" => &[Property(&[Default(".env"), Read(FIRST)])],
        "dotenv.config" => &[Module("dotenv.config")],
        "fs.open" => &[Open],
        "fs.writeFile"
        | "fs.truncate"
        | "fs.outputFile"
        | "fs.writeJson"
        | "Deno.writeTextFile"
        | "Deno.writeFile"
        | "Bun.write"
        | "fs.createWriteStream" => &[Write(FIRST)],
        "fs.appendFile" | "fs.chmod" | "fs.chown" | "fs.mkdir" => &[Alter(FIRST)],
        "fs.symlink" | "fs.link" => &[Write(SECOND)],
        "fs.unlink" => &[Delete(FIRST, Flat)],
        "fs.rm" | "fs.rmdir" | "Deno.remove" => &[Delete(FIRST, Optional)],
        "fs.remove" | "fs.emptyDir" | "rimraf" | "rimraf.sync" | "rimraf.rimraf" => {
            &[Delete(FIRST, Recursive)]
        }
        "fs.rename" | "fs.move" | "Deno.rename" => &[Move],
        "fs.copyFile" | "fs.cp" | "Deno.copyFile" => &[Copy(Optional)],
        "fs.copy" => &[Copy(Recursive)],
        "process.chdir" | "Deno.chdir" => &[ChangeDirectory],
        "fs.readdir" | "fs.opendir" | "Deno.readDir" => &[ListNames(FIRST, Optional)],
        "fs.glob" | "glob" | "glob.sync" | "glob.glob" => &[Glob],

        "child_process.exec" | "execa.execaCommand" | "shelljs.exec" | "Bun.$" | "bun.$" | "zx.$"
        | "Bun.spawn" => &[Run(FIRST)],
        "child_process.spawn" | "child_process.execFile" | "execa" | "execa.execa" => &[Run(ALL)],
        "eval" | "vm.runInThisContext" | "vm.runInNewContext" | "vm.runInContext" | "vm.Script" => {
            &[Evaluate(FIRST)]
        }
        "Function" | "#constructor" => &[Evaluate(ALL)],
        "process.binding"
        | "process.dlopen"
        | "process.kill"
        | "child_process.fork"
        | "worker_threads.Worker"
        | "Deno.Command"
        | "Deno.run"
        | "Reflect.apply"
        | "Reflect.get" => &[Opaque],
        "#flushall" | "#flushAll" | "#flushdb" | "#flushDb" | "#dropDatabase" => &[EmptyStore],
        "#deleteMany" | "#drop" => &[When(If::NothingFrom(1), &[EmptyStore])],
        "#query" | "#execute" | "#exec" | "#run" | "#prepare" | "#raw" | "#unsafe" | "#$executeRaw"
        | "#$executeRawUnsafe" | "#$queryRaw" | "#$queryRawUnsafe" => &[Sql(SECOND)],

        "fetch" | "http.get" | "http.request" | "axios" | "axios.get" | "axios.head" | "axios.delete"
        | "WebSocket" | "dns.lookup" | "dns.resolve" | "dns.resolve4" | "dns.resolveTxt" => &[Fetch(FIRST)],
        "axios.post" | "axios.put" | "axios.patch" => &[Post(FIRST)],
        "net.Socket" | "net.createServer" | "dgram.createSocket" => &[Socket],
        "net.connect" | "net.createConnection" => &[Socket, Dial(SECOND)],
        "#connect" => &[Dial(At::Nth(2))],
        "#write" | "#send" => &[Send(FIRST), Print],
        "#end" => &[When(If::Operands(2), &[Send(FIRST), Print])],
        "#pipe" => &[Send(SECOND)],
        "console.log" | "console.error" | "console.warn" | "console.info" | "console.debug"
        | "console.dir" | "console.table" => &[Print],

        "require" | "import" | "process.getBuiltinModule" => &[Import],
        "createRequire" => &[Module("require")],
        "#call" => &[Invoke],
        "process.argv" => &[Property(&[Arguments(1)])],
        "Deno.args" => &[Property(&[Arguments(0)])],
        "process.stdin" | "Deno.stdin" | "Bun.stdin" => &[Property(&[Unknown(Taint::STDIN)])],
        "process.execPath" => &[Property(&[Literal("node")])],
        "process.env" | "Deno.env" | "Bun.env" => &[Property(&[Environment])],
        "environment#get" => &[Variable(1)],
        "#length" => &[Property(&[Unknown(Taint::NONE)])],
        "environment#hasOwnProperty" => &[Unknown(Taint::NONE)],
        "__dirname" => &[Property(&[Literal(".")])],
        "path.sep" => &[Property(&[Literal("/")])],
        "os.homedir" => &[Literal(HOME)],
        "process.cwd" | "Deno.cwd" => &[Literal(".")],
        "os.tmpdir" => &[Literal("/tmp")],
        "fs.mkdtemp" => &[Temporary],
        "path.join" => &[JoinPath],
        "path.resolve" => &[ResolvePath],
        "path.dirname" => &[Parent],
        "path.basename" => &[BaseName],
        "text#name" => &[Property(&[BaseName])],
        "String" | "URL" | "String.raw" | "path.normalize" | "fs.realpath" | "util.promisify"
        | "Promise.resolve" | "#toString" | "#bind" => &[Same(0)],
        "#join" => &[Join { list: FIRST, separator: 1 }],
        "text#split" => &[Split { text: 0, separator: 1 }],
        "text#trim" => &[Trim],
        "text#replaceAll" => &[Replace],
        "#reverse" => &[Reverse],
        "util.format" => &[Percent],
        "atob" => &[Decode],
        "Buffer.from" | "Buffer" => &[Same(0), When(If::Operands(2), &[Decode])],
        "String.fromCharCode" => &[Character],
        "Array.from" | "Set" | "#sort" | "#flat" => &[Items(FIRST)],
        "#pop" | "#shift" | "#at" | "#find" => &[Item],
        "Object.keys" => &[Keys],
        "Object.values" => &[Values],
        "Object.entries" => &[Entries],
        "#slice" => &[Rest],
        "#push" => &[Push],
        "#forEach" | "#map" | "#flatMap" | "#some" | "#every" => &[Each],
        "#filter" => &[Filter],
        "#then" => &[Then],
        _ => return None,
    })
}
