import type { Rule } from './rules.ts';

const VERBS = 'get|post|put|patch|delete|head|options';
const GO_VERBS = `${VERBS.toUpperCase()}|Any`;
const GIN = 'github.com/gin-gonic/gin|github.com/labstack/echo';
const CHI = 'github.com/go-chi/chi';
const GO_SQL = 'database/sql|github.com/jmoiron/sqlx|github.com/jackc/pgx';
const JS_SQL = 'pg|mysql|mysql2|sqlite3|better-sqlite3|sqlite';
const ALCHEMY = 'sqlalchemy|flask_sqlalchemy|sqlmodel';
const EMITTERS = 'events|eventemitter3|eventemitter2|mitt|pyee|socket.io';
const BROKERS =
  'ioredis|redis|nats|amqplib|pika|github.com/nats-io/nats.go|github.com/redis/go-redis';

const outcome = (
  category: string,
  module: string,
  call: string,
  more: Partial<Rule> = {},
): Rule => ({ role: 'outcome', category, module, call, ...more });

export const BUILT_IN_RULES: Rule[] = [
  { role: 'route', module: 'net/http', call: 'HandleFunc|Handle' },
  { role: 'route', module: GIN, call: `${GO_VERBS}|Handle|Match` },
  { role: 'files', module: GIN, call: 'Static|StaticFS|StaticFile|StaticFileFS' },
  { role: 'group', module: GIN, call: 'Group' },
  {
    role: 'route',
    module: CHI,
    call: 'Get|Post|Put|Patch|Delete|Head|Options|Handle|HandleFunc|Method|MethodFunc',
  },
  { role: 'group', module: CHI, call: 'Route|Group|With' },
  { role: 'mount', module: `${CHI}|${GIN}`, call: 'Mount|Use' },
  { role: 'route', module: 'express', call: `${VERBS}|all`, gives: ['.Request()', '.Response()'] },
  { role: 'group', module: 'express', call: 'route' },
  { role: 'mount', module: 'express', call: 'use' },
  {
    role: 'route',
    module: 'fastify',
    call: `${VERBS}|all|route`,
    gives: ['.FastifyRequest()', '.FastifyReply()'],
    responds: true,
  },
  { role: 'group', module: 'fastify', call: 'register', gives: ['.FastifyInstance()'] },
  { role: 'route', module: 'hono', call: `${VERBS}|all|on`, gives: ['.Context()'] },
  { role: 'group', module: 'hono', call: 'basePath' },
  { role: 'mount', module: 'hono', call: 'route|use' },
  {
    role: 'route',
    module: 'flask|fastapi',
    call: `${VERBS}|route|api_route|add_url_rule|add_api_route`,
    responds: true,
  },
  { role: 'group', module: 'flask|fastapi', call: 'Blueprint|APIRouter' },
  { role: 'mount', module: 'flask|fastapi', call: 'register_blueprint|include_router' },

  { role: 'command', module: 'github.com/spf13/cobra', call: 'Command' },
  {
    role: 'mount',
    module: 'github.com/spf13/cobra|commander|click',
    call: 'AddCommand|addCommand|add_command',
    category: 'cli',
  },
  { role: 'subcommand', module: 'commander|cac', call: 'command|Command' },
  { role: 'command', module: 'commander|cac', call: 'action' },
  { role: 'subcommand', module: 'click|flask', call: 'group' },
  { role: 'command', module: 'click|typer|flask', call: 'command' },
  {
    role: 'job',
    module: 'github.com/robfig/cron|node-cron|node-schedule|cron|apscheduler',
    call: 'AddFunc|schedule|scheduleJob|CronJob|add_job|scheduled_job',
  },
  {
    role: 'consumer',
    module: `${BROKERS}|bullmq|celery`,
    call: 'subscribe|Subscribe|QueueSubscribe|consume|basic_consume|Worker|task|shared_task',
  },

  { role: 'emit', module: EMITTERS, call: 'emit', category: 'event' },
  {
    role: 'listen',
    module: EMITTERS,
    call: 'on|once|addListener|prependListener',
    category: 'event',
  },
  { role: 'emit', module: 'electron', call: 'send|invoke|sendSync', category: 'ipc' },
  { role: 'listen', module: 'electron', call: 'on|once|handle', on: 'ipc', category: 'ipc' },
  {
    role: 'emit',
    module: BROKERS,
    call: 'publish|Publish|sendToQueue|basic_publish',
    category: 'pubsub',
  },
  {
    role: 'reflect',
    module: 'reflect|getattr|importlib|eval',
    call: 'MethodByName|Call|getattr|import_module|eval',
  },
  { role: 'env', module: 'os', call: 'Getenv|LookupEnv|getenv' },
  { role: 'env', module: 'os', call: 'get', on: 'environ' },

  outcome(
    'db_write',
    GO_SQL,
    'Exec|ExecContext|MustExec|NamedExec|NamedExecContext|Query|QueryRow|QueryContext|QueryRowContext',
    { needs: 'sql' },
  ),
  outcome(
    'db_write',
    `${JS_SQL}|psycopg|psycopg2|pymysql|asyncpg`,
    'query|execute|executemany|exec|run|prepare',
    { needs: 'sql' },
  ),
  outcome(
    'db_write',
    'gorm.io/gorm|github.com/jinzhu/gorm',
    'Create|CreateInBatches|Save|Update|Updates|UpdateColumn|UpdateColumns|Delete|FirstOrCreate|Exec|Append|Replace',
    { unless: 'Callback()' },
  ),
  outcome(
    'db_write',
    '@prisma/client',
    'create|createMany|update|updateMany|upsert|delete|deleteMany|$executeRaw|$executeRawUnsafe',
  ),
  outcome('db_write', ALCHEMY, 'add|add_all|delete|merge|commit|bulk_save_objects', {
    on: 'ession',
  }),
  outcome('db_write', ALCHEMY, 'execute|exec', { needs: 'sql' }),
  outcome('db_write', 'github.com/uptrace/bun', 'NewInsert|NewUpdate|NewDelete|NewMerge'),
  outcome('db_write', 'kysely', 'insertInto|updateTable|deleteFrom|replaceInto'),
  outcome('db_write', 'knex|drizzle-orm', 'insert|update|delete|del|increment|decrement'),
  outcome(
    'db_write',
    'django.db',
    'save|delete|create|update|get_or_create|update_or_create|bulk_create|bulk_update',
  ),
  outcome('http_response', 'net/http', 'Write|WriteHeader', { on: 'ResponseWriter' }),
  outcome('http_response', 'net/http', 'Error|Redirect|NotFound|ServeFile|ServeContent', {
    after: 'net/http',
  }),
  outcome(
    'http_response',
    'fmt|io|encoding/json|encoding/xml|html/template|text/template',
    'Fprint|Fprintf|Fprintln|WriteString|Copy|NewEncoder|Execute|ExecuteTemplate',
    { needs: 'writer' },
  ),
  outcome(
    'http_response',
    'github.com/go-chi/render',
    'Respond|Render|RenderList|JSON|XML|HTML|PlainText|Data|NoContent',
  ),
  outcome(
    'http_response',
    GIN,
    'JSON|IndentedJSON|String|HTML|XML|Data|File|Redirect|Status|NoContent|AbortWithStatus|AbortWithStatusJSON|AbortWithError',
    { after: 'Context()' },
  ),
  outcome(
    'http_response',
    'express|fastify',
    'json|send|end|render|redirect|sendFile|sendStatus|download',
    { on: 'Response()|Reply()' },
  ),
  outcome('http_response', 'hono', 'json|text|html|body|redirect|notFound', { after: 'Context()' }),
  outcome('http_request', 'net/http', 'Get|Post|PostForm|Head|Do', {
    after: 'net/http|Client()|DefaultClient',
  }),
  outcome('http_request', 'axios|got|requests|httpx', `${VERBS}|request|axios|got`, {
    after:
      'axios|got|requests|httpx|create()|extend()|Session()|session()|Client()|AxiosInstance()',
  }),
  outcome('http_request', 'fetch|node-fetch|urllib', 'fetch|node-fetch|urlopen'),
  outcome('file_write', 'os|io/ioutil', 'WriteFile|Create|Remove|RemoveAll|Rename', {
    after: 'os|ioutil|Root()',
  }),
  outcome(
    'file_write',
    'fs|fs-extra',
    'writeFile|writeFileSync|appendFile|appendFileSync|createWriteStream|rm|rmSync|unlink|unlinkSync|rename|renameSync',
  ),
  outcome('file_write', 'open', 'open', { needs: 'mode' }),
  outcome('file_write', 'pathlib', 'write_text|write_bytes'),
  outcome(
    'message',
    `${BROKERS}|bullmq|kafkajs|kafka|rq`,
    'publish|Publish|sendToQueue|basic_publish|enqueue|send',
  ),
  outcome(
    'mail',
    'net/smtp|nodemailer|smtplib|flask_mail|django.core.mail|emails',
    'SendMail|sendMail|sendmail|send_message|send|send_mail',
  ),
  outcome('process', 'os/exec', 'Command|CommandContext'),
  outcome(
    'process',
    'child_process|subprocess',
    'exec|execSync|execFile|execFileSync|spawn|spawnSync|fork|run|Popen|call|check_call|check_output',
  ),
  outcome('process', 'os|sys|process', 'Exit|exit|system'),
];

/** Types and wrappers that say what a function's parameters are: its name, their module, and them. */
export const TYPED_FUNCTIONS: [name: RegExp, module: string, gives: string[]][] = [
  [
    /^(fastify|@fastify\/.*|fastify-type-provider-.*)\.FastifyPlugin/,
    'fastify',
    ['.FastifyInstance()'],
  ],
  [/^fastify-plugin(\.\w+)?$/, 'fastify', ['.FastifyInstance()']],
  [/^express\.(Request)?Handler\(/, 'express', ['.Request()', '.Response()']],
  [/^knex\b.*\.transaction$/, 'knex', ['()']],
  [/^drizzle-orm\b.*\.transaction$/, 'drizzle-orm', ['()']],
  [/^@prisma\/client\b.*\.\$transaction$/, '@prisma/client', ['.PrismaClient()']],
  [/^hono\.(Middleware)?Handler\(/, 'hono', ['.Context()']],
];
