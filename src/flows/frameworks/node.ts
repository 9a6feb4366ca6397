import { annotation, type Framework, outcome, type Rule, VERBS } from './rules.ts';

const EMITTERS = 'events|eventemitter3|eventemitter2|mitt|socket.io';
const BROKERS = 'ioredis|redis|nats|amqplib';
const SENDS = 'json|send|end|render|redirect|sendFile|sendStatus|download';
const SCRIPT = '{js,jsx,mjs,ts,tsx}';

const next = (files: string, call: string, more: Partial<Rule> = {}): Rule => ({
  role: 'route',
  by: 'file',
  module: 'next',
  files: `./{,src/}${files}.${SCRIPT}`,
  root: files.split('/')[0],
  call,
  responds: true,
  ...more,
});
const nest = (role: Rule['role'], module: string, call: string) =>
  annotation(role, call, { module: `@nestjs/${module}` });

export const NODE: Framework[] = [
  {
    name: 'Express',
    packages: { Express: 'express' },
    rules: [
      {
        role: 'route',
        module: 'express',
        call: `${VERBS}|all`,
        gives: ['.Request()', '.Response()'],
      },
      { role: 'group', module: 'express', call: 'route' },
      { role: 'mount', module: 'express', call: 'use' },
      outcome('http_response', 'express', SENDS, { on: 'Response()' }),
    ],
    typedFunctions: [[/^express\.(Request)?Handler\(/, 'express', ['.Request()', '.Response()']]],
  },
  {
    name: 'Fastify',
    packages: { Fastify: 'fastify' },
    rules: [
      {
        role: 'route',
        module: 'fastify',
        call: `${VERBS}|all|route`,
        gives: ['.FastifyRequest()', '.FastifyReply()'],
        responds: true,
      },
      { role: 'group', module: 'fastify', call: 'register', gives: ['.FastifyInstance()'] },
      outcome('http_response', 'fastify', SENDS, { on: 'Reply()' }),
    ],
    typedFunctions: [
      [
        /^(fastify|@fastify\/.*|fastify-type-provider-.*)\.FastifyPlugin/,
        'fastify',
        ['.FastifyInstance()'],
      ],
      [/^fastify-plugin(\.\w+)?$/, 'fastify', ['.FastifyInstance()']],
    ],
  },
  {
    name: 'Hono',
    packages: { Hono: 'hono' },
    rules: [
      { role: 'route', module: 'hono', call: `${VERBS}|all|on`, gives: ['.Context()'] },
      { role: 'group', module: 'hono', call: 'basePath' },
      { role: 'mount', module: 'hono', call: 'route|use' },
      outcome('http_response', 'hono', 'json|text|html|body|redirect|notFound', {
        after: 'Context()',
      }),
    ],
    typedFunctions: [[/^hono\.(Middleware)?Handler\(/, 'hono', ['.Context()']]],
  },
  {
    name: 'Next.js',
    packages: { 'Next.js': 'next' },
    rules: [
      next('app/**/route', VERBS.toUpperCase()),
      next('app/**/page', 'default', { category: 'GET' }),
      next('pages/api/**/*', 'default'),
      next('pages/**/*', 'default', { category: 'GET' }),
      {
        role: 'action',
        by: 'file',
        module: 'next',
        files: `**/*.${SCRIPT}`,
        call: '*',
        on: 'use server',
      },
    ],
  },
  {
    name: 'NestJS',
    packages: { NestJS: '@nestjs/core' },
    rules: [
      {
        ...nest('route', 'common', 'Get|Post|Put|Patch|Delete|Head|Options|All'),
        inherits: 'methods',
      },
      nest('versions', 'common', 'Version'),
      nest('modules', 'common', 'Module'),
      { role: 'modules', module: '@nestjs/core', call: 'register', on: 'RouterModule' },
      nest('group', 'common', 'Controller'),
      nest('guard', 'common', 'UseGuards'),
      nest('job', 'schedule', 'Cron|Interval|Timeout'),
      nest('consumer', 'microservices', 'MessagePattern|EventPattern'),
      nest('consumer', 'event-emitter', 'OnEvent'),
      { role: 'prefix', module: '@nestjs/core|@nestjs/common', call: 'setGlobalPrefix' },
      { role: 'versions', module: '@nestjs/core|@nestjs/common', call: 'enableVersioning' },
    ],
  },
  {
    name: 'Prisma',
    packages: { Prisma: '@prisma/client' },
    rules: [
      outcome(
        'db_write',
        '@prisma/client',
        'create|createMany|createManyAndReturn|update|updateMany|updateManyAndReturn|upsert|delete|deleteMany|$executeRaw',
      ),
      outcome('db_write', '@prisma/client', '$executeRawUnsafe|$queryRaw|$queryRawUnsafe', {
        needs: 'sql',
      }),
    ],
    typedFunctions: [
      [/^@prisma\/client\b.*\.\$transaction$/, '@prisma/client', ['.PrismaClient()']],
    ],
  },
  {
    name: 'TypeORM',
    packages: { TypeORM: 'typeorm' },
    rules: [
      outcome(
        'db_write',
        'typeorm',
        'save|insert|update|upsert|delete|remove|softDelete|softRemove|restore|recover|increment|decrement',
      ),
      outcome('db_write', 'typeorm', 'query', { needs: 'sql' }),
    ],
    typedFunctions: [[/^typeorm\b.*\.transaction$/, 'typeorm', ['.EntityManager()']]],
  },
  {
    name: 'Sequelize',
    rules: [
      outcome(
        'db_write',
        'sequelize|sequelize-typescript',
        'create|bulkCreate|findOrCreate|update|upsert|save|destroy|restore|increment|decrement',
      ),
      outcome('db_write', 'sequelize|sequelize-typescript', 'query', { needs: 'sql' }),
    ],
  },
  {
    name: 'Mongoose',
    rules: [
      outcome(
        'db_write',
        'mongoose',
        'save|create|insertMany|bulkWrite|update|updateOne|updateMany|replaceOne|deleteOne|deleteMany|findOneAnd*|findByIdAnd*',
      ),
    ],
  },
  {
    name: 'SQL and its builders',
    packages: { Drizzle: 'drizzle-orm' },
    rules: [
      outcome(
        'db_write',
        'pg|mysql|mysql2|sqlite3|better-sqlite3|sqlite',
        'query|execute|exec|run|prepare',
        { needs: 'sql' },
      ),
      outcome('db_write', 'kysely', 'insertInto|updateTable|deleteFrom|replaceInto'),
      outcome('db_write', 'knex|drizzle-orm', 'insert|update|delete|del|increment|decrement'),
    ],
    typedFunctions: [
      [/^knex\b.*\.transaction$/, 'knex', ['()']],
      [/^drizzle-orm\b.*\.transaction$/, 'drizzle-orm', ['()']],
    ],
  },
  {
    name: 'commander and cac',
    rules: [
      { role: 'subcommand', module: 'commander|cac', call: 'command|Command' },
      { role: 'command', module: 'commander|cac', call: 'action' },
      { role: 'mount', module: 'commander', call: 'addCommand', category: 'cli' },
    ],
  },
  {
    name: 'Jobs, brokers and events',
    rules: [
      { role: 'job', module: 'node-cron|node-schedule|cron', call: 'schedule|scheduleJob|CronJob' },
      { role: 'consumer', module: `${BROKERS}|bullmq`, call: 'subscribe|consume|Worker' },
      { role: 'emit', module: BROKERS, call: 'publish|sendToQueue', category: 'pubsub' },
      outcome('message', `${BROKERS}|bullmq|kafkajs`, 'publish|sendToQueue|enqueue|send'),
      { role: 'emit', module: EMITTERS, call: 'emit', category: 'event' },
      {
        role: 'listen',
        module: EMITTERS,
        call: 'on|once|addListener|prependListener',
        category: 'event',
      },
      { role: 'emit', module: 'electron', call: 'send|invoke|sendSync', category: 'ipc' },
      { role: 'listen', module: 'electron', call: 'on|once|handle', on: 'ipc', category: 'ipc' },
    ],
  },
  {
    name: 'The standard library and common clients',
    rules: [
      { role: 'reflect', module: 'eval', call: 'eval' },
      outcome('http_request', 'axios|got', `${VERBS}|request|axios|got`, {
        after: 'axios|got|create()|extend()|AxiosInstance()',
      }),
      outcome('http_request', 'fetch|node-fetch', 'fetch|node-fetch'),
      outcome(
        'file_write',
        'fs|fs-extra',
        'writeFile|writeFileSync|appendFile|appendFileSync|createWriteStream|rm|rmSync|unlink|unlinkSync|rename|renameSync',
      ),
      outcome('mail', 'nodemailer', 'sendMail'),
      outcome(
        'process',
        'child_process',
        'exec|execSync|execFile|execFileSync|spawn|spawnSync|fork',
      ),
      outcome('process', 'process', 'exit'),
    ],
  },
  { name: 'Front ends', packages: { Angular: '@angular/core', React: 'react', Vue: 'vue' } },
  {
    name: 'SvelteKit',
    packages: { SvelteKit: '@sveltejs/kit' },
    isBuildTool: true,
    untraced: true,
  },
  {
    name: 'Compilers and shells',
    packages: { Svelte: 'svelte', Electron: 'electron' },
    isBuildTool: true,
  },
  {
    name: 'Other servers and stores',
    untraced: true,
    packages: {
      Nuxt: 'nuxt',
      Astro: 'astro',
      Koa: 'koa',
      hapi: '@hapi/hapi',
      tRPC: '@trpc/server',
      Remix: '@remix-run/node',
      'Apollo Server': '@apollo/server',
      MikroORM: '@mikro-orm/core',
    },
  },
];
