/*
 * The lane's wake-up protocol, for spin:  spin [FLAGS] -run lane.pml
 *
 * The server's accesses are sequentially consistent. The client's stores pass through a buffer.
 *   (no flag)   x86-64: the buffer drains in order
 *   -DWEAK      stores drain in any order, and the reply's data may be loaded before its number
 *   -DRINGING   the protocol for such processors: the doorbell announces every message
 *   -DNO_FENCE  leaves out the client's fence
 * A lost wake-up shows as an invalid end state, and a torn read as a violated assertion.
 */
#define ROUNDS 3

#define REQUEST_DATA 0
#define REQUEST 1
#define CLIENT_ASLEEP 2
byte written[3];                 /* by the client, as the server sees it */
byte reply_data, reply, server_asleep;

chan buffer = [4] of { byte, byte };
chan to_server = [8] of { byte };
chan to_client = [8] of { byte };

active proctype memory() {
  byte where, value;
end:
  do
#ifdef WEAK
  :: d_step { buffer ?? [REQUEST_DATA, _] -> buffer ?? REQUEST_DATA, value; written[REQUEST_DATA] = value }
  :: d_step { buffer ?? [REQUEST, _] -> buffer ?? REQUEST, value; written[REQUEST] = value }
  :: d_step { buffer ?? [CLIENT_ASLEEP, _] -> buffer ?? CLIENT_ASLEEP, value; written[CLIENT_ASLEEP] = value }
#else
  :: d_step { buffer ? where, value; written[where] = value }
#endif
  od
}

/* What a process stored before it sent a byte is visible to whoever receives the byte. */
inline ring(n) { empty(buffer); to_server ! n }

active proctype client() {
  byte n, heard, early;
  for (n : 1 .. ROUNDS) {
    buffer ! REQUEST_DATA, n;
    buffer ! REQUEST, n;
    early = reply_data;
#ifdef RINGING
    ring(n);
    do
    :: heard == n -> break
    :: heard != n -> to_client ? heard; early = reply_data
    od;
#else
    if :: server_asleep -> ring(n) :: else fi;
    if
    :: reply == n                /* spinning was enough */
    :: true ->                   /* or it gives up, at any moment */
       buffer ! CLIENT_ASLEEP, 1;
#ifndef NO_FENCE
       empty(buffer);
#endif
       if :: server_asleep -> if :: reply != n -> ring(n) :: else fi :: else fi;
       do :: reply == n -> break :: else -> to_client ? _ od;
       buffer ! CLIENT_ASLEEP, 0
    fi;
#endif
#ifdef WEAK
    assert(early == n);
#endif
    assert(reply_data == n)
  }
}

active proctype server() {
  byte n, heard;
  for (n : 1 .. ROUNDS) {
#ifdef RINGING
    do :: heard == n -> break :: heard != n -> to_server ? heard od;
#else
    if
    :: written[REQUEST] == n
    :: true ->
       server_asleep = 1;
       do :: written[REQUEST] == n -> break :: else -> to_server ? _ od;
       server_asleep = 0
    fi;
#endif
    assert(written[REQUEST_DATA] == n);
    reply_data = n;
    reply = n;
#ifdef RINGING
    to_client ! n
#else
    if :: written[CLIENT_ASLEEP] -> to_client ! n :: else fi
#endif
  }
}
