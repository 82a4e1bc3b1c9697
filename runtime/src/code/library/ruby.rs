//! Ruby's core and standard library. `::` is written as a dot.

use super::Depth::*;
use super::Does::{self, *};
use super::{ALL, At, FIRST, If, SECOND};
use crate::code::text::HOME;
use crate::code::value::Taint;

pub const PREFIXES: &[&str] = &["Kernel.", "Process.", "Object."];
pub const ALIASES: &[(&str, &str)] = &[("IO", "File"), ("$stdin", "STDIN"), ("$*", "ARGV")];

pub fn find(name: &str) -> Option<&'static [Does]> {
    Some(match name {
        "open" | "File.open" | "File.new" | "URI.open" | "CSV.open" | "text#open" => &[Open],
        "File.read" | "File.binread" | "File.readlines" | "File.foreach" | "*.load_file"
        | "*.safe_load_file" | "CSV.read" | "CSV.foreach" | "text#read" | "text#readlines"
        | "text#binread" | "load" => &[Read(FIRST)],
        "File.write" | "File.binwrite" | "File.truncate" | "text#write" => &[Write(FIRST)],
        "File.symlink" | "File.link" | "FileUtils.ln_s" | "FileUtils.ln_sf" | "FileUtils.ln" => {
            &[Write(SECOND)]
        }
        "FileUtils.touch" | "FileUtils.mkdir" | "FileUtils.mkdir_p" | "Dir.mkdir" | "text#mkpath" => {
            &[Alter(FIRST)]
        }
        "File.chmod" | "FileUtils.chmod" | "FileUtils.chmod_R" => &[Alter(At::From(1))],
        "File.delete"
        | "File.unlink"
        | "Dir.rmdir"
        | "Dir.delete"
        | "Dir.unlink"
        | "FileUtils.rm"
        | "FileUtils.rm_f"
        | "FileUtils.remove"
        | "FileUtils.remove_file"
        | "FileUtils.safe_unlink"
        | "FileUtils.rmdir"
        | "text#unlink"
        | "text#rmdir"
        | "rm"
        | "rm_f" => &[Delete(ALL, Flat)],
        "text#delete" => &[When(If::Operands(1), &[Delete(FIRST, Flat)])],
        "FileUtils.rm_r"
        | "FileUtils.rm_rf"
        | "FileUtils.rmtree"
        | "FileUtils.remove_dir"
        | "FileUtils.remove_entry"
        | "FileUtils.remove_entry_secure"
        | "#rmtree"
        | "rm_r"
        | "rm_rf" => &[Delete(FIRST, Recursive)],
        "File.rename" | "FileUtils.mv" | "FileUtils.move" | "text#rename" | "mv" => &[Move],
        "FileUtils.cp"
        | "FileUtils.copy"
        | "FileUtils.copy_file"
        | "FileUtils.install"
        | "File.copy_stream"
        | "cp" => &[Copy(Flat)],
        "FileUtils.cp_r" | "FileUtils.copy_entry" | "cp_r" => &[Copy(Recursive)],
        "Dir.chdir" | "FileUtils.cd" | "FileUtils.chdir" => &[ChangeDirectory],
        "Dir.entries" | "Dir.children" | "Dir.each_child" | "Dir.foreach" => &[ListNames(FIRST, Flat)],
        "text#children" | "text#each_child" => &[ListPaths(Flat)],
        "Find.find" => &[ListPaths(Recursive)],
        "Dir.glob" | "Dir.[]" | "Pathname.glob" => &[Glob],
        "text#glob" => &[GlobBelow(Flat)],

        "`" | "File.popen" => &[Run(FIRST)],
        "system" | "exec" | "spawn" | "PTY.spawn" | "Open3.capture2" | "Open3.capture2e"
        | "Open3.capture3" | "Open3.popen2" | "Open3.popen2e" | "Open3.popen3" => &[Run(ALL)],
        "eval" | "instance_eval" | "*.eval" => &[Evaluate(FIRST)],
        "#instance_eval" | "#class_eval" | "#module_eval" => &[Evaluate(SECOND)],
        "send" | "syscall" | "fork" | "kill" | "Fiddle.dlopen" | "Marshal.load" | "method" | "#method"
        | "const_get" | "#const_get" => &[Opaque],
        "*.delete_all" | "*.destroy_all" | "#flushall" | "#flushdb" => &[EmptyStore],
        "#execute" | "#execute_batch" | "#exec" | "#exec_query" | "#query" | "#run" => &[Sql(SECOND)],

        "Net.HTTP.get"
        | "Net.HTTP.get_response"
        | "Net.HTTP.get_print"
        | "Net.HTTP.new"
        | "Net.HTTP.start"
        | "HTTParty.get"
        | "Faraday.get"
        | "RestClient.get"
        | "Resolv.getaddress" => &[Fetch(FIRST)],
        "Net.HTTP.post" | "Net.HTTP.post_form" | "Net.HTTP.put" | "Net.HTTP.Post.new" | "HTTParty.post"
        | "Faraday.post" | "RestClient.post" => &[Post(FIRST)],
        "TCPSocket.new" | "TCPSocket.open" | "Socket.tcp" => &[Socket, Dial(FIRST)],
        "TCPServer.new" | "TCPServer.open" | "UDPSocket.new" | "Socket.new" => &[Socket],
        "#write" | "#puts" | "#print" | "#post" | "#put" => &[Send(FIRST), Print],
        "puts" | "print" | "p" | "pp" | "printf" | "warn" | "abort" => &[Print],

        "#send" | "#public_send" | "#__send__" => &[Send(FIRST), InvokeMethod],
        "#call" => &[Invoke],
        "ARGV" => &[Property(&[Arguments(0)])],
        "STDIN" | "$_" => &[Property(&[Unknown(Taint::STDIN)])],
        "gets" | "readlines" | "ARGF.read" | "ARGF.each_line" | "ARGF.readlines" => &[ReadArguments],
        "ENV" => &[Property(&[Environment])],
        "environment#fetch" => &[Variable(1)],
        "#size" | "#length" | "#count" | "#key?" | "#include?" | "#has_key?" => &[Unknown(Taint::NONE)],
        "Dir.home" => &[Literal(HOME)],
        "Dir.pwd" | "Dir.getwd" | "Pathname.pwd" | "__dir__" => &[Literal(".")],
        "Dir.tmpdir" => &[Literal("/tmp")],
        "Dir.mktmpdir" | "Tempfile.new" | "Tempfile.create" => &[Temporary],
        "File.join" => &[JoinPath],
        "text#join" => &[ResolvePath],
        "File.expand_path" | "text#expand_path" => &[When(If::Operands(1), &[ExpandHome])],
        "File.dirname" | "text#parent" | "text#dirname" => &[Parent],
        "File.basename" | "text#basename" => &[BaseName],
        "Pathname" | "Pathname.new" | "URI" | "URI.parse" | "File.realpath" | "File.absolute_path"
        | "lambda" | "proc" | "#to_s" | "#to_h" | "#to_hash" | "#freeze" | "#dup" | "text#path" => &[Same(0)],
        "#join" => &[Join { list: FIRST, separator: 1 }],
        "text#split" => &[Split { text: 0, separator: 1 }],
        "text#strip" | "text#chomp" => &[Trim],
        "#reverse" => &[Reverse],
        "Shellwords.escape" | "#shellescape" => &[Quote],
        "format" | "sprintf" => &[Percent],
        "Base64.decode64"
        | "Base64.strict_decode64"
        | "Base64.urlsafe_decode64"
        | "Zlib.Inflate.inflate"
        | "#unpack1" => &[Decode],
        "#fetch" => &[Get],
        "#sort" | "#uniq" | "#reject" => &[Items(FIRST)],
        "#first" | "#last" | "#pop" | "#shift" => &[Item],
        "#keys" => &[Keys],
        "#values" => &[Values],
        "#push" | "#append" => &[Push],
        "#each" | "#map" | "#flat_map" | "#each_pair" | "#each_with_index" => &[Each],
        "#select" | "#filter" => &[Filter],
        "#then" | "#tap" => &[Then],
        _ => return None,
    })
}
