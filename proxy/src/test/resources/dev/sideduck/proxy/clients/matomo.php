<?php
// matomo.php install|track|report PORT DATABASE [READER_PORT USER PASSWORD]
// Drives Debian's Matomo through its own installer, tracker and reporting API.

use Piwik\Access;
use Piwik\API\Request as Api;
use Piwik\Application\Environment;
use Piwik\DataAccess\ArchiveTableCreator;
use Piwik\Db;
use Piwik\DbHelper;
use Piwik\FrontController;
use Piwik\Plugin\Manager as Plugins;
use Piwik\Tracker;
use Piwik\Updater;

[, $step, $port, $database, $readerPort, $user, $password] = array_pad($argv, 7, '');

const PIWIK_USER_PATH = '/mnt/matomo';
const MATOMO_TMP_PATH = '/mnt/matomo/tmp';
// The clocks change in Berlin on this day. The tracker takes no visit that is over ten years old.
define('DAY', date('Y-m-d', strtotime('last Sunday of March ' . (date('Y') - 1))));

require '/usr/share/matomo/vendor_config.php';
require '/usr/share/matomo/core/bootstrap.php';
ini_set('memory_limit', '1G');

// Nothing that calls another host is loaded: no marketplace, update check, feed or geolocation download.
const PLUGINS = ['CoreVue', 'CorePluginsAdmin', 'CoreAdminHome', 'CoreHome', 'WebsiteMeasurable', 'Diagnostics',
    'CoreVisualizations', 'Proxy', 'API', 'Transitions', 'LanguagesManager', 'Actions', 'Referrers', 'UserLanguage',
    'DevicesDetection', 'Goals', 'Ecommerce', 'Events', 'UserCountry', 'VisitsSummary', 'VisitFrequency', 'VisitTime',
    'VisitorInterest', 'Monolog', 'Login', 'UsersManager', 'SitesManager', 'Live', 'PrivacyManager', 'SegmentEditor',
    'Morpheus', 'Contents', 'Resolution', 'DevicePlugins', 'Intl', 'UserId', 'PagePerformance', 'CustomDimensions'];

function configure(string $writer, string $reader, bool $installed): void
{
    $list = fn (string $key) => implode("\n", array_map(fn ($name) => "{$key}[] = $name", PLUGINS));
    $done = $installed ? $list('PluginsInstalled') : '';
    @mkdir(PIWIK_USER_PATH . '/config', 0777, true);
    @symlink('/usr/share/matomo/config/global.ini.php', PIWIK_USER_PATH . '/config/global.ini.php');
    @symlink('/usr/share/matomo/config/global.php', PIWIK_USER_PATH . '/config/global.php');
    file_put_contents(PIWIK_USER_PATH . '/config/config.ini.php', <<<INI
        [database]
        $writer
        tables_prefix = matomo_
        charset = utf8mb4
        [database_reader]
        $reader
        [General]
        salt = 0123456789abcdef
        enable_internet_features = 0
        enable_auto_update = 0
        enable_update_communication = 0
        emails_enabled = 0
        [Tracker]
        tracking_requests_require_authentication = 0
        scheduled_tasks_min_interval = 0
        [Plugins]
        {$list('Plugins')}
        [PluginsInstalled]
        $done
        INI);
}

function account(string $port, string $database, string $user, string $password): string
{
    return "host = 127.0.0.1\nport = $port\ndbname = $database\nusername = $user\npassword = \"$password\"";
}

function api(string $method, array $parameters = []): mixed
{
    return Api::processRequest($method, $parameters + ['idSite' => 1], []);
}

function install(): void
{
    DbHelper::createTables();
    DbHelper::createAnonymousUser();
    DbHelper::recordInstallVersion();
    Plugins::getInstance()->loadActivatedPlugins();
    Plugins::getInstance()->installLoadedPlugins();
    $updater = new Updater();
    $updater->updateComponents($updater->getComponentUpdates() ?? []);
    api('SitesManager.addSite', ['siteName' => 'Лавка', 'urls' => ['https://shop.example'], 'ecommerce' => 1,
        'siteSearch' => 1, 'timezone' => 'Europe/Berlin', 'startDate' => '2024-01-01']);
    api('Goals.addGoal', ['name' => 'Café', 'matchAttribute' => 'url', 'pattern' => 'caf', 'patternType' => 'contains',
        'revenue' => 2.5]);
    foreach (['visit', 'action'] as $scope) {
        api('CustomDimensions.configureNewCustomDimension', ['name' => $scope, 'scope' => $scope, 'active' => 1]);
    }
}

function pick(array $choices): mixed
{
    return $choices[mt_rand(0, count($choices) - 1)];
}

function action(int $visit): array
{
    $word = pick(['café', 'Cafe', 'чай', '抹茶', 'قهوة', 'Straße', 'ἄρτος', 'tea 🍵', "it's", 'a_b']);
    $path = rawurlencode($word);
    $page = ['url' => 'https://shop.example/' . pick(['', '', $path, "blog/$path", "shop/sale/$path"])];
    $price = mt_rand(100, 9999) / 100;
    return $page + match (mt_rand(0, 11)) {
        0 => ['search' => $word, 'search_cat' => pick(['all', '飲み物']), 'search_count' => mt_rand(0, 3)],
        1, 2 => ['e_c' => pick(['Video', 'Música']), 'e_a' => pick(['play', 'stop']), 'e_n' => $word, 'e_v' => $price],
        3 => [pick(['link', 'download']) => "https://other.example/$path.pdf"],
        4 => ['c_n' => $word, 'c_p' => pick(['a.png', 'b.png']), 'c_i' => pick(['', 'click'])],
        5 => ['idgoal' => 0, 'ec_id' => pick(['', "$visit-" . mt_rand()]), 'revenue' => $price * 2, 'ec_tx' => 1.19,
            'ec_items' => json_encode([['sku-' . md5($word), $word, pick(['Tea', 'Книги']), $price, 2]])],
        default => ['action_name' => pick(['Shop / ', '']) . $word, 'dimension2' => pick(['red', 'grün', '青']),
            'pf_net' => mt_rand(1, 90), 'pf_srv' => mt_rand(1, 900), 'pv_id' => substr(md5(mt_rand()), 0, 6)],
    };
}

function track(): void
{
    mt_srand(1);
    Tracker::loadTrackerEnvironment();
    $tracker = new Tracker();
    for ($visit = 0; $visit < 120; $visit++) {
        $time = strtotime(DAY) + ($visit - 30) * 900;
        $visitor = mt_rand(1, 60);
        $common = ['idsite' => 1, 'rec' => 1, 'new_visit' => 1, '_id' => substr(md5($visitor), 0, 16),
            'cip' => "192.0.2.$visitor", 'uid' => $visitor % 5 ? '' : "пользователь $visitor",
            'country' => pick(['de', 'jp', 'br']), 'city' => pick(['München', '東京', 'São Paulo']),
            'lang' => pick(['de-de', 'ja', 'pt-br']), 'res' => pick(['1920x1080', '390x844']),
            'cookie' => 1, 'pdf' => mt_rand(0, 1), 'dimension1' => pick(['Gold', 'bronze', 'серебро']),
            'urlref' => pick(['', 'https://www.google.com/search?q=' . rawurlencode('緑茶'), 'https://news.example/a']),
            'ua' => pick(['Mozilla/5.0 (X11; Linux x86_64; rv:124.0) Gecko/20100101 Firefox/124.0',
                'Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 Chrome/123.0.0.0 Mobile Safari/537.36'])];
        for ($left = mt_rand(1, 8); $left > 0; $left--) {
            $time += mt_rand(1, 120);
            $tracker->trackRequest(new Tracker\Request(action($visit) + $common + ['cdt' => $time]));
            $common['new_visit'] = 0;
        }
    }
    echo Db::fetchOne('SELECT COUNT(*) FROM matomo_log_visit'), " visits\n";
}

// Matomo adds up floats, numbers subtables and fills in columns in the order of rows that it gets without ORDER BY.
function settled(mixed $value): mixed
{
    if (!is_array($value)) {
        return is_float($value) ? round($value, 6) : $value;
    }
    unset($value['idsubdatatable']);
    ksort($value);
    return array_map('settled', $value);
}

function show(string $method, array $parameters): void
{
    echo "\n# $method ", json_encode($parameters, JSON_UNESCAPED_UNICODE), "\n";
    $request = new Api($parameters + ['method' => $method, 'idSite' => 1, 'format' => 'original', 'serialize' => 0,
        'expanded' => 1, 'filter_limit' => -1], []);
    try {
        $result = $request->process();
    } catch (Exception $e) {
        echo 'ERROR ', $e->getMessage(), "\n";
        return;
    }
    $renderer = new Piwik\DataTable\Renderer\Json();
    $renderer->setTable($result);
    $renderer->setRenderSubTables(true);
    echo json_encode(settled(json_decode($renderer->render(), true)), JSON_PRETTY_PRINT | JSON_UNESCAPED_UNICODE), "\n";
}

function report(): void
{
    // Without archives, each report has to be computed from the logs.
    foreach (ArchiveTableCreator::getTablesArchivesInstalled() as $table) {
        Db::exec("DELETE FROM $table");
    }
    $segments = ['', 'countryCode==jp,city=@munch', 'pageUrl=@shop;visitorType==new', 'eventCategory==Música,actions>=5',
        'pageTitle!@чай;visitDuration>60', 'productName=^caf,visitConvertedGoalId==1', 'dimension1==GOLD;userId!='];
    $reports = api('API.getReportMetadata', ['period' => 'day', 'date' => DAY]);
    foreach ($segments as $segment) {
        $day = ['period' => 'day', 'date' => DAY, 'segment' => $segment];
        foreach ($reports as $report) {
            show("$report[module].$report[action]", $day + ($report['parameters'] ?? []));
        }
        show('Transitions.getTransitionsForPageUrl', $day + ['pageUrl' => 'https://shop.example/',
            'limitBeforeGrouping' => 2]);
        show('Live.getLastVisitsDetails', $day + ['filter_limit' => 5, 'filter_offset' => 1]);
    }
    show('VisitsSummary.get', ['period' => 'week', 'date' => DAY, 'segment' => $segments[1]]);
}

$reader = $readerPort ? account($readerPort, $database, $user, $password) : '';
configure(account($port, $database, 'root', ''), $reader, $step !== 'install');
if ($step === 'track') {
    Piwik\SettingsServer::setIsTrackerApiRequest();
}
(new Environment($step === 'track' ? 'tracker' : null))->init();
if ($step === 'report') {
    FrontController::getInstance()->init();
}
Access::doAsSuperUser($step);
