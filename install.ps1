<#
.SYNOPSIS
Installs rtk for the current user, in $env:RTK_INSTALL_DIR or else ~\.local\bin.

.PARAMETER Archive
A release archive, with its .sha256 file beside it. Without one, rtk comes from this unpacked release, or is
built from this checkout.

.PARAMETER Uninstall
Removes rtk, its entries in the agents' settings, its shells and recorded output.
#>
[CmdletBinding()]
param([string] $Archive, [switch] $Uninstall)

$ErrorActionPreference = 'Stop'
$bin = if ($env:RTK_INSTALL_DIR) { $env:RTK_INSTALL_DIR } else { Join-Path $env:USERPROFILE '.local\bin' }
$bin = $PSCmdlet.GetUnresolvedProviderPathFromPSPath($bin)
$rtk = Join-Path $bin 'rtk.exe'
$scratch = Join-Path ([IO.Path]::GetTempPath()) ([IO.Path]::GetRandomFileName())

function Get-Checksum([string] $file) {
    (Get-FileHash -LiteralPath $file -Algorithm SHA256).Hash
}

function Assert-Checksum([string] $file) {
    if (-not (Test-Path -LiteralPath "$file.sha256")) { throw "no checksum file $file.sha256; download it beside $file" }
    if ((Get-Checksum $file) -ne (-split (Get-Content -LiteralPath "$file.sha256" -Raw))[0]) {
        throw "the checksum of $file is wrong; download it again"
    }
}

function Test-Ours {
    try { [bool] ((& $rtk --help) -match 'rtk shim exec') } catch { $false }
}

# A running program cannot be deleted or overwritten, but it can be renamed. A later run deletes it.
function Remove-Installed {
    if (Test-Path -LiteralPath $rtk) { [IO.File]::Move($rtk, "$rtk.$([IO.Path]::GetRandomFileName()).rtk-old") }
    Get-ChildItem -LiteralPath $bin -Filter '*.rtk-old' | Remove-Item -ErrorAction Ignore
}

function Get-Binary {
    if ($Archive) {
        $file = $PSCmdlet.GetUnresolvedProviderPathFromPSPath($Archive)
        if (-not (Test-Path -LiteralPath $file)) { throw "no such file: $file" }
        Assert-Checksum $file
        Add-Type -AssemblyName System.IO.Compression.FileSystem
        [IO.Compression.ZipFile]::ExtractToDirectory($file, $scratch)
        $found = Get-ChildItem -LiteralPath $scratch -Filter rtk.exe -Recurse | Select-Object -First 1
        if (-not $found) { throw "$file holds no rtk.exe; it may be for another system" }
        return $found.FullName
    }
    $manifest, $released = (Join-Path $PSScriptRoot 'Cargo.toml'), (Join-Path $PSScriptRoot 'rtk.exe')
    if (Test-Path -LiteralPath $manifest) {
        if (-not (Get-Command cargo -ErrorAction Ignore)) { throw 'building needs cargo; install Rust, or give a release archive' }
        $target = if ($env:CARGO_TARGET_DIR) { $env:CARGO_TARGET_DIR } else { Join-Path $PSScriptRoot 'target' }
        cargo build --release --locked --manifest-path $manifest --target-dir $target | Out-Host
        if ($LASTEXITCODE) { throw 'the build failed' }
        return Join-Path $target 'release\rtk.exe'
    }
    if (-not (Test-Path -LiteralPath $released)) { throw 'nothing to install here; give the path of a release archive' }
    Assert-Checksum $released
    $released
}

function Install-Rtk {
    $binary = Get-Binary
    $version = & $binary --version
    if ($LASTEXITCODE) { throw 'this binary does not run here; it may be for another system' }
    $isThere = Test-Path -LiteralPath $rtk
    if ($isThere -and -not (Test-Ours)) {
        [IO.File]::Copy($rtk, "$rtk.previous", $true)
        "Kept the other program named rtk as $rtk.previous"
    }
    if (-not $isThere -or (Get-Checksum $rtk) -ne (Get-Checksum $binary)) {
        $null = [IO.Directory]::CreateDirectory($bin)
        [IO.File]::Copy($binary, "$rtk.new", $true)
        Remove-Installed
        [IO.File]::Move("$rtk.new", $rtk)
        "Installed $rtk"
    }
    "$version is ready."
    if ((Get-Command rtk -ErrorAction Ignore).Source -ne $rtk) { "Put $bin first on your PATH." }
    'To give it to your agents: rtk install'
}

function Uninstall-Rtk {
    if (Test-Ours) {
        & $rtk uninstall
        if ($LASTEXITCODE) { throw 'something is left, so rtk stays; mend the above and try again' }
        Remove-Installed
        "Removed $rtk"
    }
    'Your config and statistics stay. They are in %APPDATA%\rtk and %LOCALAPPDATA%\rtk.'
}

try {
    if ($Uninstall) { Uninstall-Rtk } else { Install-Rtk }
} catch {
    [Console]::Error.WriteLine("install.ps1: $($_.Exception.Message)")
    exit 1
} finally {
    Remove-Item -LiteralPath $scratch -Recurse -Force -ErrorAction Ignore
}
