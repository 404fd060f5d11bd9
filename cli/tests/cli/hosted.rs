//! `--attach`, on a browser behind a service's gateway.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ace_client::launch::BrowserProcess;
use ace_tests::{Site, assert_hides, assert_shows};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use url::Url;

use crate::User;

/// Speaks TLS, wants a key, and counts the WebSockets.
async fn gateway(user: &User, browser: Url) -> (u16, Arc<AtomicUsize>) {
    let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    user.write("gateway.pem", made.cert.pem());
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![made.cert.der().clone()], made.signing_key.into());
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, sockets) = (listener.local_addr().unwrap().port(), Arc::<AtomicUsize>::default());
    let count = sockets.clone();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (acceptor, browser, count) = (acceptor.clone(), browser.clone(), count.clone());
            tokio::spawn(async move {
                let (mut client, mut head) =
                    (BufReader::new(acceptor.accept(client).await?), String::new());
                while client.read_line(&mut head).await? > 2 {}
                if !head.contains("?key=heron ") && !head.contains("Basic a2ltOmhlcm9u") {
                    return client
                        .write_all(b"HTTP/1.1 401 Who\r\nContent-Length: 0\r\n\r\n")
                        .await;
                }
                let is_socket = head.contains("websocket");
                count.fetch_add(is_socket.into(), Ordering::Relaxed);
                let path = if is_socket { browser.path() } else { "/json/version" };
                let head = format!("GET {path} HTTP/1.1\r\n{}", head.split_once('\n').unwrap().1);
                let mut upstream =
                    TcpStream::connect(("127.0.0.1", browser.port().unwrap())).await?;
                upstream.write_all(head.as_bytes()).await?;
                tokio::io::copy_bidirectional(&mut client, &mut upstream).await.map(drop)
            });
        }
    });
    (port, sockets)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hosted_browser_is_used_over_one_secure_socket() {
    let (user, site) = (User::new(), Site::start().await);
    let browser = BrowserProcess::launch(&Default::default()).await.unwrap();
    let (port, sockets) = gateway(&user, browser.endpoint().parse().unwrap()).await;
    site.page("/frame", "<button onclick=\"this.after('Done')\">Go</button>");
    let page = site.page("/", "<iframe src={{OTHER_ORIGIN}}/frame></iframe>");
    let trust = [("SSL_CERT_FILE", "gateway.pem")];

    for (n, address) in (1..).zip([
        format!("wss://localhost:{port}/?key=heron"),
        format!("wss://kim:heron@localhost:{port}"),
        format!("https://localhost:{port}?key=heron"),
    ]) {
        let opened = user
            .run_with(&["open", &page, "--attach", &address, "--timezone", "Asia/Tokyo"], &trust);
        assert_eq!(opened.code, 0, "{}", opened.err);
        assert_shows(user.ok(&["click", "Go"]), &["Done"]);
        user.ok(&["close"]);
        assert_eq!(sockets.load(Ordering::Relaxed), n);
    }
    for (key, variables, cause) in [("heron", &[][..], "certificate"), ("egret", &trust[..], "401")]
    {
        let address = format!("wss://localhost:{port}/?key={key}");
        let refused = user.run_with(&["open", &page, "--attach", &address], variables);
        assert_eq!(refused.code, 4);
        assert_shows(&refused.err, &[cause]);
        assert_hides(&refused.err, &[key]);
    }
}
