<?php
// wordpress.php install|read PORT DATABASE USER PASSWORD
// Drives Debian's WordPress through its own installer and query classes.

[, $step, $port, $database, $user, $password] = $argv;

const ABSPATH = '/usr/share/wordpress/';
const WP_CONTENT_DIR = '/mnt/wp-content';
const DB_CHARSET = 'utf8mb4';
const DB_COLLATE = '';
const DISABLE_WP_CRON = true;
define('WP_INSTALLING', $step === 'install');
define('DB_HOST', "127.0.0.1:$port");
define('DB_NAME', $database);
define('DB_USER', $user);
define('DB_PASSWORD', $password);
$table_prefix = 'wp_';
$_SERVER['HTTP_HOST'] = 'blog.example';

// WordPress calls no other host and sends no mail.
require ABSPATH . 'wp-includes/plugin.php';
add_filter('pre_http_request', fn () => new WP_Error('offline'));
add_filter('pre_wp_mail', fn () => true);
if ($step === 'read') {
    // Even a page view writes caches to wp_options. A site sends those to the primary.
    add_filter('query', fn ($sql) => preg_match('/^\s*(INSERT|UPDATE|DELETE)/', $sql) ? '' : $sql);
}
require ABSPATH . 'wp-settings.php';

const WORDS = ['café', 'Cafe', 'чай', '抹茶', 'قهوة', 'Straße', 'tea 🍵', "it's", '100%'];

function word(): string
{
    return WORDS[mt_rand(0, count(WORDS) - 1)];
}

function install(): void
{
    require ABSPATH . 'wp-admin/includes/upgrade.php';
    wp_install('Блог', 'editor', 'editor@blog.example', false, '', 'editor-secret');
    mt_srand(1);
    $categories = array_map(fn ($name) => wp_create_category($name), ['Новости', 'Recipes', '旅行']);
    foreach (['zoë', 'Ana', 'иван'] as $i => $name) {
        wp_insert_user(['user_login' => "author$i", 'user_pass' => 'secret', 'display_name' => $name, 'role' => 'author']);
    }
    for ($i = 0; $i < 60; $i++) {
        $date = gmdate('Y-m-d H:i:s', strtotime('2023-11-20') + $i * 400000);
        $post = wp_insert_post(wp_slash(['post_title' => word() . " $i", 'post_content' => word() . ' ' . word(),
            'post_status' => $i % 9 ? 'publish' : 'draft', 'post_type' => $i % 7 ? 'post' : 'page', 'post_date' => $date,
            'post_author' => mt_rand(1, 4), 'post_category' => [$categories[$i % 3]], 'tags_input' => [word(), word()],
            'meta_input' => ['price' => $i % 8 ? mt_rand(100, 9999) / 100 : 'free', 'colour' => word(),
                'event' => $i % 6 ? substr($date, 0, 10) : '']]));
        for ($left = $i % 4; $left > 0; $left--) {
            wp_insert_comment(wp_slash(['comment_post_ID' => $post, 'comment_content' => word(), 'comment_author' => word(),
                'comment_date' => gmdate('Y-m-d H:i:s', strtotime($date) + $left), 'comment_approved' => $left % 3 ? 1 : 0]));
        }
    }
}

function show(string $name, callable $step): void
{
    global $EZSQL_ERROR;
    $EZSQL_ERROR = [];
    echo "\n# $name\n", json_encode($step(), JSON_UNESCAPED_UNICODE), "\n";
    foreach ($EZSQL_ERROR as $error) {
        echo "ERROR $error[error_str]: $error[query]\n";
    }
}

function read(): void
{
    $meta = fn ($key, $compare, $value, $type) => ['meta_query' => [compact('key', 'compare', 'value', 'type')]];
    foreach ([['post_type' => 'post'], ['paged' => 3], ['s' => 'cafe'], ['s' => 'чай -抹茶'], ['s' => '100%'], ['category_name' => 'recipes'],
        ['tag_slug__and' => ['cafe', 'its']], ['category__not_in' => [2], 'author__in' => [2, 3]],
        ['year' => 2024, 'monthnum' => 2], ['w' => 9], ['post_status' => 'draft', 'post_type' => 'any'],
        ['date_query' => [['after' => '2024-03-01', 'dayofweek_iso' => [6, 7]], ['hour' => 9, 'minute' => 30, 'compare' => '>=']]],
        ['meta_key' => 'price', 'orderby' => 'meta_value_num ID'], ['orderby' => 'comment_count title'],
        ['post__in' => [9, 5, 7], 'orderby' => 'post__in'], $meta('price', 'BETWEEN', [10, 50], 'NUMERIC'),
        $meta('price', '>', '49.5', 'DECIMAL(10,2)'), $meta('event', '>=', '2024-05-01', 'DATE'),
        $meta('colour', 'REGEXP', '^[cч]', 'CHAR'), $meta('colour', '=', 'Cafe', 'BINARY'),
        $meta('missing', 'NOT EXISTS', '', 'CHAR')] as $arguments) {
        show('posts ' . json_encode($arguments, JSON_UNESCAPED_UNICODE), function () use ($arguments) {
            $query = new WP_Query($arguments);
            return [$query->found_posts, array_map(fn ($post) => [$post, get_post_meta($post->ID), get_the_tags($post)], $query->posts)];
        });
    }
    foreach (['yearly', 'monthly', 'weekly', 'daily', 'alpha'] as $type) {
        show("$type archives", fn () => wp_get_archives(['type' => $type, 'show_post_count' => true, 'echo' => false]));
    }
    show('pages', fn () => get_pages());
    show('terms', fn () => get_terms(['taxonomy' => ['category', 'post_tag'], 'hide_empty' => false]));
    show('comments', fn () => [get_comments(['search' => 'CAFE', 'number' => 8]), get_comment_count()]);
    show('users', fn () => [array_column(get_users(['role' => 'author', 'orderby' => 'display_name']), 'ID'), count_users()]);
    show('counts', fn () => [wp_count_posts(), count_many_users_posts([1, 2, 3]), get_lastpostmodified('gmt')]);
    show('the previous post', function () {
        $GLOBALS['post'] = get_post(20);
        return get_previous_post(true);
    });
    show('the REST API', fn () => rest_do_request(new WP_REST_Request('GET', '/wp/v2/posts'))->get_headers());
}

$step();
