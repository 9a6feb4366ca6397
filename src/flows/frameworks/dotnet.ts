import { annotation, type Framework, outcome } from './rules.ts';

const APP = 'WebApplication|IEndpointRouteBuilder|RouteGroupBuilder';

export const DOTNET: Framework[] = [
  {
    name: 'ASP.NET Core',
    packages: { 'ASP.NET Core': 'microsoft.net.sdk.web' },
    rules: [
      annotation(
        'route',
        'Route|HttpGet|HttpPost|HttpPut|HttpPatch|HttpDelete|HttpHead|HttpOptions',
        { root: '[controller]/[action]', inherits: 'classes', unless: 'NonAction' },
      ),
      annotation('group', 'Route'),
      annotation('area', 'Area'),
      annotation('area', 'ActionName', { category: 'action' }),
      annotation('guard', 'Authorize'),
      annotation('guard', 'AllowAnonymous', { opens: true }),
      {
        role: 'route',
        module: APP,
        call: 'MapGet|MapPost|MapPut|MapPatch|MapDelete|MapMethods',
        responds: true,
      },
      { role: 'group', module: APP, call: 'MapGroup' },
      { role: 'guard', module: APP, call: 'RequireAuthorization' },
      { role: 'guard', module: APP, call: 'AllowAnonymous', opens: true },
    ],
  },
  {
    name: 'MediatR',
    packages: { MediatR: 'mediatr' },
    rules: [
      {
        role: 'emit',
        module: 'IMediator|ISender|IPublisher',
        call: 'Send|Publish',
        category: 'dispatch',
      },
      {
        role: 'listen',
        by: 'base',
        module: '*',
        call: 'IRequestHandler|INotificationHandler',
        category: 'dispatch',
      },
    ],
  },
  {
    name: 'Entity Framework Core',
    packages: { 'Entity Framework Core': 'microsoft.entityframeworkcore*' },
    rules: [
      outcome(
        'db_write',
        '*',
        'SaveChanges|SaveChangesAsync|ExecuteUpdate*|ExecuteDelete*|ExecuteSql*',
      ),
      outcome(
        'db_write',
        'DbSet|DbContext|IdentityDbContext',
        'Add|AddAsync|AddRange|AddRangeAsync|Update|UpdateRange|Remove|RemoveRange',
        { after: 'DbSet()|DbContext()|.Set()' },
      ),
      outcome(
        'db_write',
        'IDbConnection|DbConnection|SqlConnection|NpgsqlConnection',
        'Execute|ExecuteAsync',
        { needs: 'sql' },
      ),
    ],
  },
  {
    name: 'The standard library',
    rules: [
      { role: 'env', module: 'Environment', call: 'GetEnvironmentVariable' },
      outcome(
        'http_request',
        'HttpClient',
        'Send*|GetAsync|GetStringAsync|GetFromJsonAsync|Post*|Put*|DeleteAsync',
        { after: 'HttpClient()' },
      ),
      outcome('file_write', 'File', 'WriteAll*|AppendAll*|Delete|Move|Copy'),
      outcome('mail', 'SmtpClient', 'Send*'),
    ],
  },
  { name: 'Platforms', packages: { MAUI: 'usemaui', Aspire: 'aspire.hosting*' } },
  { name: 'FastEndpoints', untraced: true, packages: { FastEndpoints: 'fastendpoints*' } },
];
