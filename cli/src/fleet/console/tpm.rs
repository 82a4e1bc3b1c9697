//! A key that only this machine's TPM 2.0 can use.
//!
//! Five fixed commands are enough, so they are written out here: the TSS libraries are C, and would be
//! loaded by every hook call. Names and numbers are those of the TPM library specification, part 2.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};
use der::asn1::{ObjectIdentifier, OctetString};
use der::{Decode, Encode, Sequence};

const DEVICE: &str = "/dev/tpmrm0";
const LOADABLE_KEY: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.23.133.10.1.3");
const OWNER: u32 = 0x4000_0001;
/// RC_YIELDED, RC_TESTING and RC_RETRY.
const TRY_AGAIN: [u32; 3] = [0x908, 0x90a, 0x922];

/// The standard storage key, which the TPM derives afresh each time: ECC, SHA-256; fixedTPM, fixedParent,
/// sensitiveDataOrigin, userWithAuth, noDA, restricted, decrypt; no policy; AES-128-CFB; no scheme; P-256;
/// no KDF; no point.
const PARENT: &[u16] = &[0x23, 0x0b, 0x0003, 0x0472, 0, 0x06, 128, 0x43, 0x10, 0x03, 0x10, 0, 0];
/// As the parent, but it signs and is unrestricted; no cipher; ECDSA with SHA-256.
const KEY: &[u16] = &[0x23, 0x0b, 0x0004, 0x0472, 0, 0x10, 0x18, 0x0b, 0x03, 0x10, 0, 0];
/// ECDSA with SHA-256, and the null ticket that an unrestricted key takes.
const SCHEME_AND_TICKET: &[u16] = &[0x18, 0x0b, 0x8024, 0x4000, 0x0007, 0];
/// The password session, with an empty password.
const SESSION: &[u8] = &[0, 0, 0, 9, 0x40, 0, 0, 9, 0, 0, 0, 0, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Command {
    CreatePrimary = 0x131,
    Create = 0x153,
    Load = 0x157,
    Sign = 0x15d,
    FlushContext = 0x165,
}

/// The `TSS2 PRIVATE KEY` format. `private` is encrypted by the TPM.
#[derive(Sequence)]
struct KeyFile {
    kind: ObjectIdentifier,
    #[asn1(context_specific = "0", optional = "true")]
    empty_auth: Option<bool>,
    parent: u32,
    public: OctetString,
    private: OctetString,
}

pub struct TpmKey {
    file: KeyFile,
    pub point: Vec<u8>,
    /// Loading is slow, so the key stays loaded from its first use.
    loaded: Mutex<Option<(Tpm, u32)>>,
}

impl TpmKey {
    /// The DER of a new key's file.
    pub fn generate() -> Result<Vec<u8>> {
        let mut tpm = Tpm::open()?;
        let parent = tpm.parent()?;
        let answer = tpm.run(Command::Create, parent, &creation(KEY))?;
        let mut answer = Fields(&answer);
        answer.take(4)?;
        let (private, public) =
            (OctetString::new(sized(answer.sized()?))?, OctetString::new(sized(answer.sized()?))?);
        Ok(KeyFile { kind: LOADABLE_KEY, empty_auth: Some(true), parent: OWNER, public, private }.to_der()?)
    }

    pub fn decode(der: &[u8]) -> Result<Self> {
        let file = KeyFile::from_der(der).context("not an intact TPM key")?;
        ensure!(file.kind == LOADABLE_KEY && file.parent == OWNER, "the TPM key is of an unsupported kind");
        let mut public = Fields(Fields(file.public.as_bytes()).sized()?);
        ensure!(public.take(2)? == [0, 0x23], "the TPM key is not an elliptic-curve key");
        // Name algorithm and attributes, policy, cipher; then a scheme, which has a hash unless it is null.
        public.take(6)?;
        public.sized()?;
        public.take(2)?;
        if public.take(2)? != [0, 0x10] {
            public.take(2)?;
        }
        ensure!(public.take(4)? == [0, 0x03, 0, 0x10], "the TPM key is not a P-256 key");
        let point = [vec![4], public.number()?, public.number()?].concat();
        Ok(Self { file, point, loaded: Mutex::new(None) })
    }

    pub fn sign(&self, digest: &[u8]) -> Result<Vec<u8>> {
        let mut loaded = self.loaded.lock().map_err(|_| anyhow!("an earlier use of the TPM failed"))?;
        let (tpm, key) = match &mut *loaded {
            Some(loaded) => loaded,
            empty => empty.insert(self.load().context("the endpoint key is in the TPM")?),
        };
        let answer = tpm.run(Command::Sign, *key, &[sized(digest), bytes(SCHEME_AND_TICKET)].concat())?;
        let mut answer = Fields(&answer);
        answer.take(8)?;
        Ok([answer.number()?, answer.number()?].concat())
    }

    fn load(&self) -> Result<(Tpm, u32)> {
        let mut tpm = Tpm::open()?;
        let parent = tpm.parent()?;
        let parts = [self.file.private.as_bytes(), self.file.public.as_bytes()].concat();
        let key = tpm
            .object(Command::Load, parent, &parts)
            .context("another TPM made the key, or this one was cleared")?;
        Ok((tpm, key))
    }
}

struct Tpm {
    channel: File,
    /// What was loaded, and is flushed at the end.
    objects: Vec<u32>,
}

impl Tpm {
    /// `CYBERBOAR_TPM` names another device, or the socket of a software TPM.
    fn open() -> Result<Self> {
        let path =
            env::var_os("CYBERBOAR_TPM").filter(|path| !path.is_empty()).map_or(DEVICE.into(), PathBuf::from);
        let open = || {
            let kind = fs::metadata(&path)?.file_type();
            if kind.is_socket() {
                let socket = UnixStream::connect(&path)?;
                socket.set_read_timeout(Some(Duration::from_secs(30)))?;
                return Ok(File::from(OwnedFd::from(socket)));
            }
            ensure!(kind.is_char_device(), "not a device or socket");
            Ok(File::options().read(true).write(true).open(&path)?)
        };
        let channel = open().with_context(|| format!("the TPM is unavailable at {}", path.display()))?;
        Ok(Self { channel, objects: Vec::new() })
    }

    fn parent(&mut self) -> Result<u32> {
        self.object(Command::CreatePrimary, OWNER, &creation(PARENT))
            .context("the TPM's owner hierarchy must be enabled and have no password")
    }

    fn object(&mut self, command: Command, handle: u32, parameters: &[u8]) -> Result<u32> {
        let object = Fields(&self.run(command, handle, parameters)?).word()?;
        self.objects.push(object);
        Ok(object)
    }

    /// Gives what follows the answer's header.
    fn run(&mut self, command: Command, handle: u32, parameters: &[u8]) -> Result<Vec<u8>> {
        let (tag, session) =
            if command == Command::FlushContext { ([0x80, 1], &[][..]) } else { ([0x80, 2], SESSION) };
        let size = (14 + session.len() + parameters.len()) as u32;
        let head = [size, command as u32, handle].map(u32::to_be_bytes);
        let request = [&tag, head.as_flattened(), session, parameters].concat();
        for _ in 0..50 {
            let answer =
                self.exchange(&request).with_context(|| format!("the TPM did not answer {command:?}"))?;
            match Fields(&answer[6..]).word()? {
                0 => return Ok(answer[10..].to_vec()),
                code if TRY_AGAIN.contains(&code) => thread::sleep(Duration::from_millis(20)),
                code => bail!("the TPM refused {command:?} with code {code:#x}"),
            }
        }
        bail!("the TPM stayed busy")
    }

    fn exchange(&mut self, request: &[u8]) -> Result<Vec<u8>> {
        self.channel.write_all(request)?;
        // A device gives the whole answer to one read, and may drop what that read has no room for.
        let (mut answer, mut filled) = (vec![0; 4096], 0);
        while filled < 10 || filled < Fields(&answer[2..]).word()? as usize {
            let read = self.channel.read(&mut answer[filled..])?;
            ensure!(read > 0, "its answer is cut short");
            filled += read;
        }
        answer.truncate(filled);
        Ok(answer)
    }
}

impl Drop for Tpm {
    fn drop(&mut self) {
        while let Some(object) = self.objects.pop() {
            _ = self.run(Command::FlushContext, object, &[]);
        }
    }
}

/// The parameters of both creating commands: no password or data, the template, no outside data, no PCRs.
fn creation(template: &[u16]) -> Vec<u8> {
    [sized(&[0; 4]), sized(&bytes(template)), vec![0; 6]].concat()
}

fn bytes(fields: &[u16]) -> Vec<u8> {
    fields.iter().flat_map(|field| field.to_be_bytes()).collect()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_be_bytes(), bytes].concat()
}

struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).context("a TPM structure is cut short")
    }

    fn word(&mut self) -> Result<u32> {
        Ok(u32::from_be_bytes(self.take(4)?.try_into()?))
    }

    fn sized(&mut self) -> Result<&'a [u8]> {
        let length = u16::from_be_bytes(self.take(2)?.try_into()?);
        self.take(length.into())
    }

    /// A coordinate or half a signature, with the leading zeros that a TPM may leave out.
    fn number(&mut self) -> Result<Vec<u8>> {
        let digits = self.sized()?;
        let zeros = 32_usize.checked_sub(digits.len()).context("a TPM number is too long for P-256")?;
        Ok([&vec![0; zeros], digits].concat())
    }
}
