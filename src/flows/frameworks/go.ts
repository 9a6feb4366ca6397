import { type Framework, outcome, VERBS } from './rules.ts';

const GIN = 'github.com/gin-gonic/gin|github.com/labstack/echo';
const CHI = 'github.com/go-chi/chi';
const COBRA = 'github.com/spf13/cobra';
const BROKERS = 'github.com/nats-io/nats.go|github.com/redis/go-redis';

export const GO: Framework[] = [
  {
    name: 'net/http',
    rules: [
      { role: 'route', module: 'net/http', call: 'HandleFunc|Handle' },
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
      outcome('http_request', 'net/http', 'Get|Post|PostForm|Head|Do', {
        after: 'net/http|Client()|DefaultClient',
      }),
    ],
  },
  {
    name: 'Gin and Echo',
    packages: { Gin: 'github.com/gin-gonic/gin', Echo: 'github.com/labstack/echo*' },
    rules: [
      { role: 'route', module: GIN, call: `${VERBS.toUpperCase()}|Any|Handle|Match` },
      { role: 'files', module: GIN, call: 'Static|StaticFS|StaticFile|StaticFileFS' },
      { role: 'group', module: GIN, call: 'Group' },
      { role: 'mount', module: GIN, call: 'Mount|Use' },
      outcome(
        'http_response',
        GIN,
        'JSON|IndentedJSON|String|HTML|XML|Data|File|Redirect|Status|NoContent|AbortWithStatus|AbortWithStatusJSON|AbortWithError',
        { after: 'Context()' },
      ),
    ],
  },
  {
    name: 'chi',
    packages: { chi: 'github.com/go-chi/chi*' },
    rules: [
      {
        role: 'route',
        module: CHI,
        call: 'Get|Post|Put|Patch|Delete|Head|Options|Handle|HandleFunc|Method|MethodFunc',
      },
      { role: 'group', module: CHI, call: 'Route|Group|With' },
      { role: 'mount', module: CHI, call: 'Mount|Use' },
      outcome(
        'http_response',
        'github.com/go-chi/render',
        'Respond|Render|RenderList|JSON|XML|HTML|PlainText|Data|NoContent',
      ),
    ],
  },
  {
    name: 'Cobra',
    packages: { Cobra: 'github.com/spf13/cobra' },
    rules: [
      { role: 'command', module: COBRA, call: 'Command' },
      { role: 'mount', module: COBRA, call: 'AddCommand', category: 'cli' },
    ],
  },
  {
    name: 'Databases',
    packages: { GORM: 'gorm.io/gorm' },
    rules: [
      outcome(
        'db_write',
        'database/sql|github.com/jmoiron/sqlx|github.com/jackc/pgx',
        'Exec|ExecContext|MustExec|NamedExec|NamedExecContext|Query|QueryRow|QueryContext|QueryRowContext',
        { needs: 'sql' },
      ),
      outcome(
        'db_write',
        'gorm.io/gorm|github.com/jinzhu/gorm',
        'Create|CreateInBatches|Save|Update|Updates|UpdateColumn|UpdateColumns|Delete|FirstOrCreate|Exec|Append|Replace',
        { unless: 'Callback()' },
      ),
      outcome('db_write', 'github.com/uptrace/bun', 'NewInsert|NewUpdate|NewDelete|NewMerge'),
    ],
  },
  {
    name: 'Jobs and brokers',
    rules: [
      { role: 'job', module: 'github.com/robfig/cron', call: 'AddFunc' },
      { role: 'consumer', module: BROKERS, call: 'Subscribe|QueueSubscribe' },
      { role: 'emit', module: BROKERS, call: 'Publish', category: 'pubsub' },
      outcome('message', BROKERS, 'Publish'),
    ],
  },
  {
    name: 'The standard library',
    rules: [
      { role: 'reflect', module: 'reflect', call: 'MethodByName|Call' },
      { role: 'env', module: 'os', call: 'Getenv|LookupEnv' },
      outcome('file_write', 'os|io/ioutil', 'WriteFile|Create|Remove|RemoveAll|Rename', {
        after: 'os|ioutil|Root()',
      }),
      outcome('mail', 'net/smtp', 'SendMail'),
      outcome('process', 'os/exec', 'Command|CommandContext'),
      outcome('process', 'os', 'Exit'),
    ],
  },
  {
    name: 'Other servers and stores',
    untraced: true,
    packages: {
      Fiber: 'github.com/gofiber/fiber*',
      'gorilla/mux': 'github.com/gorilla/mux',
      ent: 'entgo.io/ent',
      gRPC: 'google.golang.org/grpc',
    },
  },
];
