// Wechaty's own PuppetServer on loopback, with a scripted puppet in place of WeChat.
// Reads its settings and then orders, as JSON lines, from standard input, and ends when that closes.
// Its own lines of output start with "@@ ": one answer for each order, and whatever the bot sends.
import readline from 'node:readline'
import { FileBox } from 'file-box'
import { PuppetMock, mock } from 'wechaty-puppet-mock'
import { PuppetServer } from 'wechaty-puppet-service'

const TEXT = 7
const PICTURE = 6
const FILE = 1

const report = line => console.log('@@ ' + JSON.stringify(line))
const mocker = new mock.Mocker()
const files = new Map()
const aliases = new Map()
const faults = new Map() // a method's name → how many more calls of it fail
let settings, server
let broken = false

function isTold (fault) {
  const left = faults.get(fault) ?? 0
  faults.set(fault, left - 1)
  return left > 0
}

function failIfTold (method) {
  if (isTold(method)) throw new Error(`${method} failed, says a gateway whose token is ${settings.token}`)
}

class ScriptedPuppet extends PuppetMock {
  async onStart () {}

  async onStop () {}

  ding (data) {
    if (!broken) this.emit('dong', { data })
  }

  // The base class would answer these from its cache, and miss what a test has changed since. Rooms stay in it.
  async contactPayload (id) { failIfTold('contactPayload'); return mocker.contactPayload(id) }
  async messagePayload (id) { failIfTold('messagePayload'); return mocker.messagePayload(id) }

  async roomMemberPayload (_roomId, id) {
    return { id, avatar: '', name: mocker.contactPayload(id).name, roomAlias: aliases.get(id) }
  }

  async messageFile (id) { failIfTold('messageFile'); return this.fileBox(id) }
  async messageImage (id) { failIfTold('messageImage'); return this.fileBox(id) }

  fileBox (id) {
    if (!files.has(id)) throw new Error('the download failed') // the server then leaves the call hanging
    return FileBox.fromBuffer(files.get(id), mocker.messagePayload(id).filename || 'picture.jpg')
  }

  async messageSendText (to, text) {
    failIfTold('send')
    report({ sent: { to, text } })
    if (isTold('confirm')) await new Promise(() => {})
    return this.echo(to, { type: TEXT, text })
  }

  async messageSendFile (to, box) {
    const content = await box.toBase64()
    failIfTold('send')
    report({ sent: { to, name: box.name, content } })
    return this.echo(to, { type: box.mediaType.startsWith('image/') ? PICTURE : FILE, filename: box.name })
  }

  echo (to, message) {
    const id = `echo-${crypto.randomUUID()}`
    const place = mocker.cacheRoomPayload.has(to) ? { roomId: to } : { listenerId: to }
    orders.message({ id, talkerId: settings.account, timestamp: Date.now(), ...place, ...message })
    return id
  }
}

const puppet = new ScriptedPuppet({ mocker })
puppet.on('error', () => {})

const orders = {
  async serve (given) {
    settings ??= given
    const { port, token, certificate, key } = settings
    const tls = { disable: !certificate, serverCert: certificate, serverKey: key }
    server = new PuppetServer({ endpoint: `127.0.0.1:${port}`, puppet, token, tls })
    await server.start()
  },
  async cut () {
    await server.stop()
    await orders.serve()
  },
  listening: () => puppet.isLoggedIn && orders.attached(),
  attached: () => puppet.listenerCount('message') > 0 && puppet.state.active() === true,
  vacant: () => puppet.listenerCount('message') === 0,
  mend () {
    faults.clear()
    broken = false
  },
  contact ({ alias, ...contact }) {
    mocker.cacheContactPayload.set(contact.id, { avatar: '', gender: 0, phone: [], ...contact })
    aliases.set(contact.id, alias)
  },
  room (room) {
    mocker.cacheRoomPayload.set(room.id, { topic: '店铺群', ...room })
  },
  message ({ content, ...message }) {
    if (typeof content === 'string') files.set(message.id, Buffer.from(content, 'base64'))
    mocker.cacheMessagePayload.set(message.id, message)
    puppet.emit('message', { messageId: message.id })
  },
  leave (departure) {
    puppet.emit('room-leave', { timestamp: Date.now(), ...departure })
  },
  fail ({ method, times }) {
    faults.set(method, times)
  },
  error ({ fatal }) {
    broken = fatal
    puppet.emit('error', new Error(`something failed, says a gateway whose token is ${settings.token}`))
  },
  scan ({ code, status }) {
    puppet.emit('scan', { qrcode: code, status })
  },
  login ({ account }) {
    settings.account = account
    if (!puppet.isLoggedIn) puppet.login(settings.account)
  },
  logout: () => puppet.logout('kicked out'),
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { order, ...details } = JSON.parse(line)
  report({ answer: (await orders[order](details)) ?? null })
}
process.exit(0)
