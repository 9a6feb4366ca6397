import { annotation, type Framework, outcome } from './rules.ts';

/** Spring Data's interfaces, for every kind of store. */
const REPOSITORIES =
  `Crud ListCrud PagingAndSorting ListPagingAndSorting Jpa R2dbc Mongo Elasticsearch Cassandra Neo4j Couchbase KeyValue
  ReactiveCrud ReactiveSorting ReactiveMongo ReactiveElasticsearch ReactiveCassandra ReactiveNeo4j ReactiveCouchbase`
    .split(/\s+/)
    .reduce((names, store) => `${names}|${store}Repository`, 'Repository');

export const JAVA: Framework[] = [
  {
    name: 'Spring Boot',
    packages: { 'Spring Boot': 'org.springframework.boot*' },
    rules: [
      annotation(
        'route',
        'RequestMapping|GetMapping|PostMapping|PutMapping|PatchMapping|DeleteMapping',
        { unless: 'FeignClient', inherits: 'all' },
      ),
      annotation('group', 'RequestMapping'),
      annotation('guard', 'PreAuthorize|Secured|RolesAllowed'),
      annotation('job', 'Scheduled'),
      annotation(
        'consumer',
        'KafkaListener|KafkaHandler|RabbitListener|RabbitHandler|JmsListener|SqsListener|EventListener|TransactionalEventListener|MessageMapping',
      ),
      outcome('http_request', 'RestTemplate', 'exchange|getFor*|postFor*|put|delete'),
      outcome('http_request', 'WebClient|RestClient', 'retrieve'),
      outcome('message', 'KafkaTemplate|RabbitTemplate|JmsTemplate', 'send|convertAndSend'),
      outcome('mail', 'JavaMailSender|MailSender', 'send'),
    ],
  },
  {
    name: 'JPA and Spring Data',
    packages: { Hibernate: 'org.hibernate*' },
    rules: [
      outcome('db_write', 'EntityManager', 'persist|merge|remove'),
      outcome('db_write', 'EntityManager|Query|TypedQuery', 'executeUpdate'),
      outcome('db_write', REPOSITORIES, 'save*|insert|delete*|remove*', { after: 'Repository()' }),
      annotation('outcome', 'Modifying', { category: 'db_write' }),
    ],
  },
  {
    name: 'MyBatis',
    rules: [annotation('outcome', 'Insert|Update|Delete', { category: 'db_write', needs: 'sql' })],
  },
  {
    name: 'JDBC',
    rules: [
      outcome(
        'db_write',
        'Connection|Statement|PreparedStatement|DataSource',
        'executeUpdate|executeLargeUpdate|executeBatch',
      ),
      outcome(
        'db_write',
        'JdbcTemplate|NamedParameterJdbcTemplate|JdbcOperations|JdbcClient',
        'update|batchUpdate',
      ),
      outcome('db_write', 'SimpleJdbcInsert', 'execute*'),
    ],
  },
  {
    name: 'The standard library',
    rules: [
      { role: 'env', module: 'System', call: 'getenv' },
      outcome('http_request', 'HttpClient', 'send|sendAsync'),
      outcome('file_write', 'Files', 'write|writeString|delete|deleteIfExists|move|copy'),
      outcome('process', 'System|ProcessBuilder', 'exit|start'),
    ],
  },
  { name: 'Platforms', packages: { Android: 'com.android*', Akka: 'com.typesafe.akka*' } },
  {
    name: 'Other servers',
    untraced: true,
    packages: { Quarkus: 'io.quarkus*', Micronaut: 'io.micronaut*', Ktor: 'io.ktor*' },
  },
];
