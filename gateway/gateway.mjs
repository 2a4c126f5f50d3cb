// Serves one Wechaty puppet to tingke. The settings are in docs/wechaty.md.
import { X509Certificate, createPrivateKey } from 'node:crypto'
import { mkdirSync, readFileSync } from 'node:fs'
import { isIPv6 } from 'node:net'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { MemoryCard } from 'memory-card'
import { resolvePuppet } from 'wechaty-puppet/helpers'
import { PuppetServer } from 'wechaty-puppet-service'

const SHORTEST_TOKEN = 20
const MAX_KEPT = 10_000
const KEEP_AFTER_READ_MS = 5 * 60_000 // longer than tingke takes to download a file and store it

function refuse (reason) {
  console.error(reason)
  process.exit(2)
}

function readToken () {
  const token = process.env.WECHATY_TOKEN ?? ''
  delete process.env.WECHATY_TOKEN // some Wechaty packages would present it to their own cloud service
  if (token.length < SHORTEST_TOKEN || !/^[!-~]+$/.test(token)) {
    refuse(`WECHATY_TOKEN must be ${SHORTEST_TOKEN} or more ASCII characters, such as \`openssl rand -hex 16\` prints`)
  }
  return token
}

function readEndpoint () {
  const host = process.env.WECHATY_HOST || '127.0.0.1'
  const port = Number(process.env.WECHATY_PORT || 8788)
  if (!Number.isInteger(port) || port < 1 || port > 65535) refuse('WECHATY_PORT must be a number from 1 to 65535')
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`
}

function readPem (setting, parse) {
  try {
    const text = readFileSync(process.env[setting], 'utf8')
    return [text, parse(text)]
  } catch {
    refuse(`${setting} must name a readable file in PEM format`)
  }
}

// Given no key pair, or an empty one, the library quietly uses one that is published in its source.
async function readTls () {
  if (process.env.WECHATY_TLS === 'false') return { disable: true }
  const [serverCert, certificate] = readPem('WECHATY_TLS_CERT', text => new X509Certificate(text))
  const [serverKey, key] = readPem('WECHATY_TLS_KEY', createPrivateKey)
  if (!certificate.checkPrivateKey(key)) refuse('WECHATY_TLS_KEY is not the key of WECHATY_TLS_CERT')
  const builtIn = await import(new URL('auth/ca.js', import.meta.resolve('wechaty-puppet-service')))
  if (key.equals(createPrivateKey(builtIn.TLS_INSECURE_SERVER_KEY))) {
    refuse("WECHATY_TLS_KEY is Wechaty's built-in key, which is public: make your own")
  }
  return { disable: false, serverCert, serverKey }
}

async function loadPuppet () {
  const name = process.env.WECHATY_PUPPET || refuse('WECHATY_PUPPET must name the npm package of a puppet')
  const puppet = await resolvePuppet({ puppet: name })
    .catch(error => refuse(`WECHATY_PUPPET: cannot load ${name}: ${error.message}`))
  // Where a puppet keeps its login, so that a restart needs no new scan.
  const folder = join(homedir(), '.tingke-gateway')
  mkdirSync(folder, { recursive: true })
  puppet.setMemory(new MemoryCard({ name: join(folder, 'login') }))
  puppet.on('error', ({ gerror }) => console.error(`The puppet reported an error: ${JSON.parse(gerror).message}`))
  puppet.on('login', () => console.log('Logged in'))
  puppet.on('logout', () => console.log('Logged out'))
  return puppet
}

// Wechaty's server announces a message once, to whoever listens just then. This keeps each message, and announces it
// again to every new listener. One that was read is kept a little longer, since its reader may die before storing it.
function keepMessages (puppet) {
  const kept = new Map() // by id: a promise of the message, as a puppet soon forgets its own
  const expiries = new Map() // by id: the timer of a message that was read
  const read = puppet.messagePayload.bind(puppet)
  const forget = id => {
    clearTimeout(expiries.get(id))
    expiries.delete(id)
    kept.delete(id)
  }
  puppet.on('message', ({ messageId }) => {
    if (!kept.has(messageId)) kept.set(messageId, read(messageId).catch(() => null))
    if (kept.size > MAX_KEPT) forget(kept.keys().next().value)
  })
  puppet.messagePayload = async id => {
    if (kept.has(id)) {
      clearTimeout(expiries.get(id))
      expiries.set(id, setTimeout(forget, KEEP_AFTER_READ_MS, id))
    }
    return await kept.get(id) ?? read(id)
  }
  puppet.on('removeListener', event => event === 'message' && expiries.forEach(timer => clearTimeout(timer)))
  // A new login can change every id, and then a repeat could pass for a new message.
  for (const event of ['login', 'logout']) puppet.on(event, () => [...expiries.keys()].forEach(forget))
  const announce = () => [...kept.keys()].forEach(messageId => puppet.emit('message', { messageId }))
  puppet.on('newListener', event => event === 'message' && process.nextTick(announce))
}

process.umask(0o077) // puppets store the login, and some the messages
const settings = { token: readToken(), endpoint: readEndpoint(), tls: await readTls() }
const puppet = await loadPuppet()
keepMessages(puppet)

// tingke starts the puppet once it is listening, so that it misses nothing of what is replayed at login.
const server = new PuppetServer({ ...settings, puppet })
await server.start().catch(error => refuse(`Cannot listen at WECHATY_HOST and WECHATY_PORT: ${error.message}`))

// The puppet is never stopped: wechat4u would log the account out and erase its saved login.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await server.stop()
    process.exit(0)
  })
}
console.log(`Listening at ${settings.endpoint} ${settings.tls.disable ? 'without' : 'with'} TLS`)
