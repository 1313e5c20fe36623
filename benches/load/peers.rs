//! The gateways to compare with.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::support::wait_until;
use crate::wire::KEY;

pub struct Peer {
    pub name: &'static str,
    pub process: Child,
    pub port: u16,
    _folder: TempDir,
}

pub fn start(upstream: u16) -> Vec<Peer> {
    let nginx = |port| {
        format!(
            "daemon off; master_process off; pid pid; events {{}}
            http {{
                access_log off; client_body_buffer_size 1m; keepalive_requests 1000000;
                client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
                upstream provider {{ server 127.0.0.1:{upstream}; keepalive 16; }}
                server {{
                    listen 127.0.0.1:{port};
                    location / {{ proxy_pass http://provider; proxy_http_version 1.1; proxy_set_header Connection ''; proxy_buffering off; }}
                }}
            }}"
        )
    };
    let litellm = |_| {
        format!(
            "model_list: [{{ model_name: mira, litellm_params: {{ model: openai/mock, api_key: none, api_base: 'http://127.0.0.1:{upstream}/v1' }} }}]"
        )
    };
    let smg = format!(
        "launch --host 127.0.0.1 --port PORT --prometheus-host 127.0.0.1 --prometheus-port {} --backend openai \
         --worker-urls http://127.0.0.1:{upstream} --history-backend none --disable-health-check --disable-tokenizer-autoload",
        free_port()
    );
    let peers = [
        launch("smg", &smg, &|_| String::new()),
        launch("nginx", "-p . -e stderr -c config", &nginx),
        launch("litellm", "--config config --host 127.0.0.1 --port PORT", &litellm),
    ];
    peers.into_iter().flatten().collect()
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn launch(name: &'static str, arguments: &str, config: &dyn Fn(u16) -> String) -> Option<Peer> {
    let (folder, port) = (TempDir::new().unwrap(), free_port());
    std::fs::write(folder.path().join("config"), config(port)).unwrap();
    let mut command = Command::new(name);
    command.env("LITELLM_MASTER_KEY", &*KEY);
    // LiteLLM would otherwise fetch its price list.
    command.args(arguments.replace("PORT", &port.to_string()).split(' ')).env("LITELLM_LOCAL_MODEL_COST_MAP", "True");
    let process = command.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let process = process.inspect_err(|_| println!("{name} is not on PATH, and is left out")).ok()?;
    wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
    Some(Peer { name, process, port, _folder: folder })
}

impl Drop for Peer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
