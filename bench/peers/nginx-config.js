import { HOST } from '../bodies.js';

/** nginx passing through. It has no CONNECT, so for TLS it stands as the host itself, which costs a request the same. */
export const nginxConfig = ({ folder, port, tlsPort, upstream }) => `
pid ${folder}/nginx.pid;
events {}
http {
  access_log off;
  ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${folder}/${use};`).join(' ')}
  keepalive_requests 100000000;
  keepalive_timeout 1h;
  proxy_http_version 1.1;
  proxy_set_header Connection "";
  proxy_set_header Host $host;
  proxy_buffer_size 64k;
  proxy_buffers 16 64k;
  proxy_max_temp_file_size 0;

  upstream plain { server 127.0.0.1:${upstream.httpPort}; keepalive 64; keepalive_requests 100000000; }
  upstream secure { server 127.0.0.1:${upstream.httpsPort}; keepalive 64; keepalive_requests 100000000; }

  server {
    listen 127.0.0.1:${port};
    location / { proxy_pass http://plain; }
  }
  server {
    listen 127.0.0.1:${tlsPort} ssl;
    ssl_protocols TLSv1.3;
    ssl_certificate ${folder}/cert.pem;
    ssl_certificate_key ${folder}/key.pem;
    proxy_ssl_protocols TLSv1.3;
    proxy_ssl_name ${HOST};
    proxy_ssl_server_name on;
    proxy_ssl_verify on;
    proxy_ssl_trusted_certificate ${upstream.caFile};
    location / { proxy_pass https://secure; }
  }
}
`;
