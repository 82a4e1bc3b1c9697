//! Python's standard library, and the packages that one-liners use most.

use super::Depth::*;
use super::Does::{self, *};
use super::{ALL, At, FIRST, If, SECOND};
use crate::code::text::HOME;
use crate::code::value::Taint;

pub const PREFIXES: &[&str] = &["builtins.", "__builtins__."];
pub const ALIASES: &[(&str, &str)] = &[
    ("posix", "os"),
    ("posixpath", "os.path"),
    ("shutil.os", "os"),
    ("os.sys", "sys"),
    ("httpx", "requests"),
    ("aiohttp", "requests"),
    ("urllib2", "urllib.request"),
    ("pathlib.PosixPath", "pathlib.Path"),
    ("pathlib.PurePath", "pathlib.Path"),
    ("Path", "pathlib.Path"),
];

pub fn find(name: &str) -> Option<&'static [Does]> {
    Some(match name {
        "open" | "*.open" | "#open" | "io.FileIO" | "gzip.GzipFile" | "h5py.File" => &[Open],
        "webbrowser.open" => &[Fetch(FIRST)],
        "#read_text" | "#read_bytes" | "*.read_csv" | "*.read_json" | "*.read_table" | "*.read_excel"
        | "*.read_parquet" | "*.read_fwf" | "*.loadtxt" | "*.genfromtxt" | "*.fromfile" | "*.imread"
        | "numpy.load" | "torch.load" | "joblib.load" | "linecache.getline" | "linecache.getlines"
        | "runpy.run_path" => &[Read(FIRST)],
        "sqlite3.connect" | "duckdb.connect" => {
            &[Default(":memory:"), Read(FIRST), When(If::Throwaway, &[Module("duckdb")])]
        }
        // The module itself is a database in memory, so it stands for any.
        "duckdb.cursor" => &[Module("duckdb")],
        "duckdb.execute" | "duckdb.executemany" | "duckdb.executescript" | "duckdb.sql" | "duckdb.query" => {
            &[ThrowawaySql]
        }
        "dotenv.dotenv_values" => &[Default(".env"), Read(FIRST)],
        "fileinput.input" => &[When(If::Option(&["inplace"]), &[Alter(FIRST)]), Read(FIRST)],
        "tarfile.open" => &[Open, Module("tarfile")],
        "zipfile.ZipFile" => &[Open, Module("zipfile")],
        "tarfile.add" => &[ReadTree(FIRST)],
        "zipfile.write" => &[Read(FIRST)],
        "configparser.ConfigParser" | "configparser.RawConfigParser" => &[Module("configparser")],
        "configparser.read" => &[Read(FIRST)],
        "shutil.make_archive" => &[ReadTree(At::Nth(2))],
        "#write_text" | "#write_bytes" | "os.truncate" | "numpy.save" | "numpy.savetxt" | "*.imwrite" => {
            &[Write(FIRST)]
        }
        "#to_csv" | "#to_json" | "#to_parquet" | "#to_excel" | "#to_pickle" | "#savefig" | "#save" => {
            &[When(If::Operands(2), &[Write(SECOND)])]
        }
        "os.symlink" | "os.link" | "torch.save" | "joblib.dump" => &[Write(SECOND)],
        "os.chmod" | "os.chown" | "shutil.chown" | "os.mkdir" | "os.makedirs" | "#mkdir" | "#touch"
        | "#chmod" | "#symlink_to" | "#hardlink_to" => &[Alter(FIRST)],
        "os.remove"
        | "os.unlink"
        | "os.rmdir"
        | "os.removedirs"
        | "#unlink"
        | "#rmdir"
        | "pathlib.Path.unlink" => &[Delete(FIRST, Flat)],
        "*.rmtree" | "*.remove_tree" | "*.send2trash" => &[Delete(FIRST, Recursive)],
        "os.rename" | "os.renames" | "os.replace" | "shutil.move" | "text#rename" | "text#move" => &[Move],
        "text#replace" => &[When(If::Operands(2), &[Move]), When(If::Operands(3), &[Replace])],
        "shutil.copy" | "shutil.copy2" | "shutil.copyfile" => &[Copy(Flat)],
        "shutil.copytree" | "*.copy_tree" => &[Copy(Recursive)],
        "os.chdir" | "contextlib.chdir" => &[ChangeDirectory],
        "os.listdir" => &[ListNames(FIRST, Flat)],
        "os.scandir" | "#iterdir" => &[ListPaths(Flat)],
        "os.walk" | "text#walk" => &[Walk],
        "glob.glob" | "glob.iglob" => &[Glob],
        "#glob" => &[GlobBelow(Flat)],
        "#rglob" => &[GlobBelow(Recursive)],

        "os.system"
        | "os.popen"
        | "subprocess.run"
        | "subprocess.call"
        | "subprocess.check_call"
        | "subprocess.check_output"
        | "subprocess.Popen"
        | "subprocess.getoutput"
        | "subprocess.getstatusoutput"
        | "commands.getoutput"
        | "pty.spawn"
        | "pexpect.run"
        | "asyncio.create_subprocess_shell" => &[Run(FIRST)],
        "pexpect.spawn" | "asyncio.create_subprocess_exec" => &[Run(ALL)],
        "os.execl" | "os.execle" | "os.execlp" | "os.execlpe" | "os.execv" | "os.execve" | "os.execvp"
        | "os.execvpe" | "os.posix_spawn" | "os.posix_spawnp" => &[Execute(0)],
        "os.spawnl" | "os.spawnlp" | "os.spawnv" | "os.spawnvp" => &[Execute(1)],
        "eval" | "exec" | "timeit.timeit" | "cProfile.run" => &[Evaluate(FIRST)],
        "ctypes.CDLL"
        | "ctypes.PyDLL"
        | "ctypes.cdll.LoadLibrary"
        | "cffi.FFI"
        | "globals"
        | "locals"
        | "pickle.loads"
        | "#__subclasses__"
        | "#exec_module"
        | "os.kill"
        | "os.killpg"
        | "os.fork"
        | "#extractall"
        | "shutil.unpack_archive"
        | "runpy.run_module" => &[Opaque],
        "#execute" | "#executemany" | "#executescript" | "#exec_driver_sql" | "#sql" | "#query" => {
            &[Sql(SECOND)]
        }
        "#flushall" | "#flushdb" | "#drop_database" | "#drop_collection" | "#drop_all" | "*.drop_all"
        | "every_row.delete" => &[EmptyStore],
        "#delete_bucket"
        | "#delete_table"
        | "#delete_dataset"
        | "#delete_collection"
        | "#delete_index"
        | "#delete_stack"
        | "#delete_db_instance"
        | "#delete_db_cluster"
        | "#terminate_instances" => &[EmptyStore],
        "#delete_many" | "#drop" => &[When(If::NothingFrom(1), &[EmptyStore])],
        _ if name.ends_with(".objects.all") => &[Module("every_row")],
        "*.read_sql" | "*.read_sql_query" => &[Sql(FIRST)],

        "requests.get"
        | "requests.head"
        | "requests.options"
        | "requests.delete"
        | "http.client.HTTPConnection"
        | "http.client.HTTPSConnection"
        | "ftplib.FTP"
        | "smtplib.SMTP"
        | "smtplib.SMTP_SSL" => &[Fetch(FIRST)],
        "*.urlopen" => &[When(If::Operands(2), &[Post(FIRST)]), Fetch(FIRST)],
        "urllib.request.Request" => &[When(If::Operands(2), &[Post(FIRST)]), Fetch(FIRST), Same(0)],
        "*.urlretrieve" => &[When(If::Operands(2), &[Write(SECOND)]), Fetch(FIRST)],
        "requests.post" | "requests.put" | "requests.patch" => &[Post(FIRST)],
        "requests.request" | "requests.stream" | "urllib3.request" => &[Request],
        "requests.Session"
        | "requests.session"
        | "requests.Client"
        | "requests.AsyncClient"
        | "requests.ClientSession"
        | "urllib3.PoolManager" => &[Module("requests")],
        "socket.socket" | "socket.create_server" => &[Socket],
        "socket.create_connection" | "asyncio.open_connection" | "telnetlib.Telnet" => &[Socket, Dial(FIRST)],
        "socket.gethostbyname" | "socket.getaddrinfo" => &[Fetch(FIRST)],
        "#connect" | "#connect_ex" => &[Dial(SECOND)],
        "#request" => &[When(If::Operands(4), &[Send(FIRST)]), When(If::Option(&["body"]), &[Send(FIRST)])],
        "#sendto" => &[Dial(At::Nth(2)), Send(FIRST)],
        "#write" | "#writelines" | "#send" | "#sendall" | "#sendfile" | "#sendmail" | "#send_message"
        | "#storbinary" => &[Send(FIRST), Print],
        "print" | "*.pprint" | "*.pp" | "*.dump" | "#info" | "#debug" | "#warning" | "#error"
        | "sys.exit" => &[Print],

        "__import__" | "importlib.import_module" | "sys.modules.[]" => &[Import],
        "getattr" => &[Attribute],
        "*.submit" => &[Invoke],
        "sys.argv" => &[Property(&[Arguments(1)])],
        "sys.stdin" => &[Property(&[Unknown(Taint::STDIN)])],
        "input" | "raw_input" => &[Unknown(Taint::STDIN)],
        "sys.executable" => &[Property(&[Literal("python3")])],
        "os.sep" | "os.path.sep" => &[Property(&[Literal("/")])],
        "os.curdir" => &[Property(&[Literal(".")])],
        "os.pardir" => &[Property(&[Literal("..")])],
        "os.devnull" => &[Property(&[Literal("/dev/null")])],
        "os.environ" | "os.environb" => &[Property(&[Environment])],
        "os.getenv" => &[Variable(0)],
        "environment#get" | "environment#pop" | "environment#setdefault" => &[Variable(1)],
        "len" | "bool" | "type" | "isinstance" | "int" | "any" | "all" | "#hexdigest" => {
            &[Unknown(Taint::NONE)]
        }
        "pathlib.Path.home" => &[Literal(HOME)],
        "os.getcwd" | "pathlib.Path.cwd" => &[Literal(".")],
        "tempfile.gettempdir" => &[Literal("/tmp")],
        "tempfile.mkdtemp"
        | "tempfile.mktemp"
        | "tempfile.TemporaryDirectory"
        | "tempfile.NamedTemporaryFile" => &[Temporary],
        "tempfile.mkstemp" => &[TemporaryPair],
        "pathlib.Path" | "os.path.join" | "#joinpath" => &[ResolvePath],
        "os.path.expanduser" | "os.path.expandvars" | "#expanduser" => &[ExpandHome],
        "os.path.dirname" => &[Parent],
        "text#parent" => &[Property(&[Parent])],
        "os.path.basename" => &[BaseName],
        "text#name" => &[Property(&[BaseName])],
        "text#path" => &[Property(&[Same(0)])],
        "text#with_name" => &[Sibling],
        "text#with_suffix" => &[Suffix],
        "str" | "bytes" | "dict" | "compile" | "os.fspath" | "os.fsdecode" | "os.path.abspath"
        | "os.path.realpath" | "os.path.normpath" | "textwrap.dedent" | "shlex.split" | "sqlalchemy.text"
        | "*.SQL" | "tqdm.tqdm" | "#resolve" | "#absolute" | "#as_posix" | "#encode" | "#decode"
        | "#copy" => &[Same(0)],
        "text#join" => &[Join { list: SECOND, separator: 0 }],
        "text#split" => &[Split { text: 0, separator: 1 }],
        "text#rstrip" => &[TrimEnd],
        "text#strip" | "text#lstrip" => &[When(If::Operands(1), &[Trim])],
        "shlex.quote" | "pipes.quote" | "repr" => &[Quote],
        "text#format" => &[Braces],
        "base64.b64decode"
        | "base64.urlsafe_b64decode"
        | "base64.standard_b64decode"
        | "base64.decodebytes"
        | "base64.b32decode"
        | "base64.b16decode"
        | "base64.b85decode"
        | "base64.a85decode"
        | "binascii.unhexlify"
        | "binascii.a2b_base64"
        | "bytes.fromhex"
        | "bytearray.fromhex"
        | "codecs.decode"
        | "*.decompress"
        | "marshal.loads" => &[Decode],
        "chr" => &[Character],
        "#get" => &[Get],
        "list" | "tuple" | "set" | "sorted" | "reversed" | "iter" => &[Items(FIRST)],
        "filter" => &[Items(At::From(0))],
        "next" | "min" | "max" | "#pop" => &[Item],
        "#keys" => &[Keys],
        "#values" => &[Values],
        "#items" => &[Entries],
        "enumerate" => &[Enumerate],
        "#append" | "#add" => &[Push],
        "#extend" => &[Extend],
        "map" | "*.map" => &[Map],
        _ => return None,
    })
}
