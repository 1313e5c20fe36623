//! This machine's place in its local network.

use std::io;
use std::net::{IpAddr, Ipv4Addr};

use if_addrs::{IfAddr, get_if_addrs};
use ipnet::IpNet;

use crate::cast::is_public;

/// Returns the addresses at which a phone nearby may reach this machine, the likeliest first.
pub fn lan_addresses() -> io::Result<Vec<Ipv4Addr>> {
    let mut addresses = Vec::new();
    for interface in get_if_addrs()? {
        if let IfAddr::V4(own) = &interface.addr
            && interface.is_oper_up()
            && !own.is_loopback()
            && !own.is_link_local()
        {
            addresses.push(own.ip);
        }
    }
    // Home routers give out 192.168 or else 10. Containers and VPNs take much of the rest.
    addresses.sort_by_key(|address| (address.octets()[..2] != [192, 168], address.octets()[0] != 10));
    Ok(addresses)
}

/// Returns whether an address is not one of the internet's, or shares a subnet with this machine, as on a campus.
pub fn is_on_local_network(peer: IpAddr) -> bool {
    let is_in_subnet = |own: &IfAddr| {
        let prefix = match own {
            IfAddr::V4(own) => own.prefixlen,
            IfAddr::V6(own) => own.prefixlen,
        };
        IpNet::new(own.ip(), prefix).is_ok_and(|subnet| subnet.contains(&peer))
    };
    !is_public(peer) || get_if_addrs().is_ok_and(|all| all.iter().any(|interface| is_in_subnet(&interface.addr)))
}
