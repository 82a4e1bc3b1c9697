//! TLS, URLs and proxies, which all three network commands share.

use std::io::{self, BufReader, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::thread;

use crate::server::{Reply, authority, listen, read_request};
use crate::setting::{Site, Tamper, stop, wait_until};

#[test]
fn the_server_must_prove_its_name_to_the_chosen_roots() {
    let site = Site::new();
    site.publish(1);
    site.write("other.pem", authority("strangers").pem());
    site.pull("--ca other.pem").fails(1, "unknown authority");
    site.pull("--ca pub").fails(1, "labelled CERTIFICATE");
    site.pull(&format!("--server {}", site.url.replace("127.0.0.1", "localhost")))
        .fails(1, "not valid for name");
    site.pull("--insecure-skip-verify").fails(1, "exclude each other");
    let with_system = |roots: &str, flags| {
        site.shell(&format!("SSL_CERT_FILE={roots} cyberboar {}", site.pull_line(flags)), "")
    };
    with_system("ca.pem", "--ca other.pem").fails(1, "unknown authority");
    with_system("other.pem", "--ca=").fails(1, "unknown authority");
    assert!(!site.path("etc").exists());

    #[cfg(target_os = "linux")]
    with_system("ca.pem", "--ca=").quiet();
    site.pull("--ca= --insecure-skip-verify").fails(0, "warning: --insecure-skip-verify");
    site.write(
        "saved.pem",
        format!("\u{feff}{}{}", site.text("ca.pem"), site.text("other.pem")).replace('\n', "\r\n"),
    );
    site.pull("--ca saved.pem").quiet();
}

#[test]
fn urls_are_plain_https_and_a_password_is_never_repeated() {
    let site = Site::new();
    for (url, message) in [
        ("http://127.0.0.1:1", "must start with https://"),
        ("127.0.0.1:1", "must start with https://"),
        ("https://me:hunter2@127.0.0.1:1", "no user or password"),
        ("https://localhost:hunter2/x@127.0.0.1", "URL"),
        ("https://127.0.0.1:1/?key=hunter2", "no query"),
        ("https://127.0.0.1:99999", "URL"),
    ] {
        let ran = site.pull(&format!("--server '{url}'"));
        ran.fails(1, message);
        assert!(!ran.stderr.contains("hunter2"), "{ran:?}");
    }
}

#[test]
fn only_a_complete_200_counts() {
    let site = Site::installed(1);
    site.publish(2);
    let cases: [(Tamper, &str); 5] = [
        (|reply| *reply = Reply::new(302, "").with("Location", "/api/v1/bundles/starter"), "never followed"),
        (|reply| reply.status = 203, "answered 203"),
        (|reply| *reply = Reply::new(502, "\x1b[2J\nbad gateway"), r#"502: "\u{1b}[2J\nbad gateway""#),
        (|reply| reply.cut = 1, "GET https://"),
        (|reply| reply.cut = usize::MAX, "GET https://"),
    ];
    for (change, message) in cases {
        site.next(change);
        site.pull("").fails(1, message);
    }
    site.has_in_force(1);
}

#[test]
fn a_proxy_is_used_unless_the_host_is_exempt() {
    let site = Site::new();
    site.publish(1);
    let (seen, target) = (Arc::new(Mutex::new(Vec::new())), site.url["https://".len()..].to_owned());
    let log = seen.clone();
    let port = listen(move |mut client| {
        let request = read_request(&mut BufReader::new(&client))?;
        assert_eq!((&*request.method, &request.target), ("CONNECT", &target));
        log.lock().unwrap().push(request.header("proxy-authorization").map(str::to_owned));
        let mut server = TcpStream::connect(&target)?;
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
        thread::spawn(move || io::copy(&mut from, &mut to));
        io::copy(&mut server, &mut client).map(drop)
    });
    let pull = |variables: &str| site.shell(&format!("{variables} cyberboar {}", site.pull_line("")), "");
    pull(&format!("https_proxy=http://me:p%40ss@127.0.0.1:{port}")).quiet();
    assert_eq!(seen.lock().unwrap().drain(..).next(), Some(Some("Basic bWU6cEBzcw==".into())));
    pull(&format!("HTTPS_PROXY=127.0.0.1:{port} NO_PROXY='example.com, 127.0.0.0/8'")).quiet();
    pull(&format!("HTTP_PROXY=127.0.0.1:{port}")).quiet();
    assert!(seen.lock().unwrap().is_empty());
    let ran = pull("HTTPS_PROXY=ftp://me:hunter2@127.0.0.1:1");
    ran.fails(1, "HTTPS_PROXY is not");
    assert!(!ran.stderr.contains("hunter2"));
}

#[test]
fn openssl_serves_with_a_self_signed_certificate_but_not_over_tls_1_2() {
    let site = Site::new();
    site.publish(1);
    let request = "-newkey rsa:2048 -nodes -subj /CN=site -addext subjectAltName=IP:127.0.0.1";
    site.shell(&format!("openssl req -x509 {request} -keyout tls.key -out ca.pem"), "").ok();
    for (version, status, message) in [("1_2", 1, "does not speak TLS 1.3"), ("1_3", 0, "installed policy")] {
        site.write("address", "");
        let flags = format!("-WWW -tls{version} -accept 127.0.0.1:0 -cert ../ca.pem -key ../tls.key");
        let server = site.start(&format!("cd site; exec openssl s_server {flags} >../address"));
        let address = || Some(site.text("address").split_once("ACCEPT ")?.1.split_once('\n')?.0.to_owned());
        wait_until(|| address().is_some());
        let ran = site.pull(&format!("--server https://{}", address().unwrap()));
        let mut server = server;
        server.kill().and_then(|()| server.wait()).unwrap();
        ran.fails(status, message);
    }
}

#[test]
fn a_signal_ends_a_request_that_hangs() {
    let (site, connected) = (Site::new(), Arc::new(Mutex::new(Vec::new())));
    let sockets = connected.clone();
    let port = listen(move |socket| {
        sockets.lock().unwrap().push(socket);
        Ok(())
    });
    let service =
        site.start(&format!("cyberboar {}", site.pull_line(&format!("--server https://127.0.0.1:{port}"))));
    wait_until(|| !connected.lock().unwrap().is_empty());
    assert_eq!(stop(service, "TERM").quiet(), "");
}

#[test]
#[ignore = "waits for the time limit, 30 s"]
fn a_server_that_trickles_runs_out_of_time() {
    let port = listen(|mut socket| {
        socket.write_all(&[22, 3, 3, 16, 0])?;
        loop {
            thread::sleep(std::time::Duration::from_secs(1));
            socket.write_all(&[0])?;
        }
    });
    Site::new().pull(&format!("--server https://127.0.0.1:{port}")).fails(1, "within 30 s");
}
